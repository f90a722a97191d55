// pflame's picture and page in Chromium, checked against preport. It prints TAP.
"use strict";

const assert = require("assert").strict;
const { spawnSync } = require("child_process");
const fs = require("fs");
const path = require("path");
const crowd = require("./crowd.js");
const { browser, fragment, runSuite, test, tool } = require("./suite.js");

const SMALL = "main;parse;lex 30\nmain;parse 10\nmain;render;lex 20\nmain;render;render;paint 35\nidle 5\n";
const HOSTILE = ["</script><script>alert(1)</script>", "]]><img src=x onerror=alert(2)>", "a&amp \"b\" 'c' <!--"];

const report = (...options) => tool("preport", ["--json", ...options]).trim().split("\n").map(JSON.parse);
const rows = () => browser.run(() => [...document.querySelectorAll("tbody tr")].map((row) => [...row.children].map((cell) => cell.textContent)));

// The two may round a half differently.
function near(text, pct) {
	assert.ok(Math.abs(parseFloat(text) - pct) < 0.0101, `${text} is not ${pct}%`);
}

async function show(file, input, ...options) {
	tool("pflame", ["-o", file, ...options], input);
	await browser.open(file);
}

async function search(text) {
	await browser.press("/", ...text);
}

// A point of the page's flame graph, by the share of its width and the row from the root.
async function flameAt(share, depth) {
	const { left, bottom, width } = await browser.find("canvas");
	return { x: left + 12 + (width - 24) * share, y: bottom - 11 - 18 * depth };
}

// A real recording, of JavaScript, Wasm, native code and several threads.
function needRecording() {
	const script = path.join(__dirname, "../workloads/mixed.js");
	if (!fs.existsSync("perf.data") && spawnSync("precord", ["-g", "-e", "cpu-clock,page-faults", "node", "--perf-prof", script, "0.5"]).status !== 0)
		throw Object.assign(new Error("this kernel lets nothing be sampled"), { skip: true });
	return report("--event", "cpu-clock", "--sort", "dso,symbol").filter((row) => row.symbol !== "[unknown]");
}

test("the picture zooms on a click, tells of a box under the pointer, and goes back", async () => {
	await show("small.svg", SMALL);
	const widthOf = async (name) => (await browser.find("#boxes > g", `${name}\n`)).width;
	const whole = await widthOf("all");
	assert.ok(Math.abs((await widthOf("parse")) / whole - 0.4) < 0.005);
	await browser.hover(await browser.find("#boxes > g", "paint\n"));
	assert.equal(await browser.text("#details"), "paint: 35.00%, 35 samples");
	await browser.click(await browser.find("#boxes > g", "parse\n"));
	assert.deepEqual([await widthOf("parse"), await widthOf("paint")], [whole, 0]);
	await browser.open(await browser.run(() => location.href));
	assert.equal(await widthOf("parse"), whole);
	await browser.click(await browser.find("#reset"));
	assert.ok((await widthOf("paint")) > 0.34 * whole);
});

test("a search of the picture counts recursion once, and takes any text", async () => {
	await show("small.svg", SMALL);
	await search("render|lex");
	assert.equal(await browser.text("#matched"), "85.00% matched");
	assert.equal((await browser.texts(".match")).length, 4);
	await browser.press("(");
	assert.equal(await browser.text("#matched"), "0.00% matched");
	await browser.press("Escape");
	assert.equal(await browser.text("#matched"), "");
});

test("searches of a real picture and page find preport's share", async () => {
	const hot = needRecording().find((row) => row.symbol.startsWith("JS:*fibonacci"));
	for (const file of ["node.svg", "node.html"]) {
		await show(file, "", "-i", "perf.data", "--event", "cpu-clock", "--min-width", "0");
		await search("JS:\\*fibonacci");
		near(await browser.text("#matched"), hot.total_pct);
		assert.equal(browser.requests.length, 1);
	}
});

test("the page's flame graph zooms by mouse and keys, and the URL and Back restore it", async () => {
	await show("small.html", SMALL);
	await browser.hover(await flameAt(0.2, 2));
	assert.equal(await browser.text("#details"), "40.00% (40), self 10.00%: parse");
	await browser.click(await flameAt(0.2, 2));
	await browser.hover(await flameAt(0.7, 3));
	assert.match(await browser.text("#details"), /^30.00%.*: lex$/);
	await browser.run(() => history.back());
	await browser.until(() => !location.hash);
	await browser.press("ArrowUp", "ArrowUp", "ArrowLeft", "ArrowRight", "Enter");
	await browser.open(await browser.run(() => location.href));
	await browser.hover(await flameAt(0.01, 2));
	assert.match(await browser.text("#details"), /^55.00%.*: render$/);
	await browser.press("Escape");
	assert.deepEqual(await fragment(), {});
	await browser.click(await browser.find("#reverse"));
	await browser.hover(await flameAt(0.3, 1));
	assert.match(await browser.text("#details"), /^50.00%.*: lex$/);
	await browser.click(await flameAt(0.3, 1), 2);
	assert.equal(await browser.text(".itself title"), "lex");
});

test("the list has preport's figures, and sorts and filters", async () => {
	const expected = needRecording();
	await show("node.html", "", "-i", "perf.data");
	await browser.choose("event", report("--event", "cpu-clock")[0].event);
	await browser.press("4");
	const shown = await rows();
	for (const { dso, symbol, self_pct, total_pct } of expected.slice(0, 30)) {
		const [self, total] = shown.find((row) => row[3] === symbol && row[4] === dso);
		near(self, self_pct);
		near(total, total_pct);
	}
	await browser.click(await browser.find("th button", "Total"));
	near((await rows())[0][1], Math.max(...expected.map((row) => row.total_pct)));
	await search("fibonacci");
	assert.equal((await rows()).length, expected.filter((row) => /fibonacci/i.test(row.symbol)).length);
});

test("another event or thread has preport's figures too", async () => {
	needRecording();
	const hottest = (...options) => report("--sort", "dso,symbol", "--event", "page-faults", ...options).find((row) => row.symbol !== "[unknown]");
	const selfOf = async ({ symbol, dso }) => (await rows()).find((row) => row[3] === symbol && row[4] === dso)[0];
	const { comm, tid, event } = report("--event", "page-faults", "--sort", "comm,tid").pop();
	await show("node.html", "", "-i", "perf.data");
	await browser.press("4");
	await browser.choose("event", event);
	near(await selfOf(hottest()), hottest().self_pct);
	await browser.choose("thread", `${comm} ${tid}`);
	const samples = report("--event", "page-faults", "--sort", "tid", "--tid", String(tid))[0].samples;
	assert.ok((await browser.text("#summary")).startsWith(`${event}: ${samples.toLocaleString("en")} samples`));
});

test("the trees open by mouse and keys, and have preport's nodes", async () => {
	fs.writeFileSync("small.folded", SMALL);
	await show("small.html", SMALL);
	for (const [key, view] of [["2", "--top-down"], ["3", "--bottom-up"]]) {
		await browser.press(key);
		while ((await browser.texts('[aria-expanded="false"]')).length) await browser.click(await browser.find('[aria-expanded="false"]'));
		await browser.open(await browser.run(() => location.href));
		assert.deepEqual(
			(await rows()).map((row) => [row[3], parseFloat(row[1]), parseFloat(row[0])]),
			report("-i", "small.folded", view).map((row) => [row.symbol, row.total_pct, row.self_pct]),
		);
	}
	const before = (await rows()).length;
	await browser.press("ArrowDown", "ArrowLeft");
	assert.equal((await rows()).length, before - 4);
	await browser.press("ArrowRight", "ArrowDown", "Enter");
	assert.equal(await browser.text(".itself title"), "parse");
});

test("a pivot has preport's callers and callees, and leads on to them", async () => {
	const hot = needRecording().find((row) => row.symbol.startsWith("JS:*grow"));
	const expected = report("--event", "cpu-clock", "--pivot", hot.symbol).filter((row) => row.symbol !== "[unknown]");
	await show("node.html", "", "-i", "perf.data", "--event", "cpu-clock");
	await browser.press("4");
	await browser.click(await browser.find("td.name", hot.symbol));
	for (const relation of ["caller", "itself", "callee"]) {
		const [names, notes] = [await browser.texts(`.${relation} title`), await browser.texts(`.${relation} .note`)];
		for (const row of expected.filter((each) => each.relation === relation).slice(0, 3)) near(notes[names.indexOf(row.symbol)], row.total_pct);
	}
	const caller = await browser.text(".caller title");
	await browser.click(await browser.find(".caller"));
	assert.equal(await browser.text(".itself title"), caller);
	const callee = await browser.text(".callee title");
	await browser.press("ArrowRight", "Enter");
	assert.equal(await browser.text(".itself title"), callee);
});

test("a differential page lists the change of each share", async () => {
	fs.writeFileSync("before.folded", "main;parse;lex 150\nmain;gone 50\n");
	await show("diff.html", SMALL, "--diff", "before.folded");
	await browser.press("4");
	await browser.click(await browser.find("th button", "Change"));
	const changes = (await rows()).map((row) => `${row[4]} ${row[3]}`);
	assert.deepEqual([changes[0], changes.pop()], ["render +55.00", "parse -35.00"]);
	assert.ok(changes.includes("gone -25.00"));
});

test("an absolute page leaves what is untouched unchanged, and draws what is gone", async () => {
	fs.writeFileSync("before.folded", "main;kept 100\nmain;removed 100\n");
	await show("absolute.html", "main;kept 100\n", "--diff", "before.folded", "--absolute");
	assert.match(await browser.text("#summary"), /with 200; absolute amounts are compared/);
	for (const key of ["ArrowUp", "ArrowRight", "ArrowUp", "ArrowUp"]) await browser.press(key);
	assert.equal(await browser.text("#details"), "Gone, was 50.00% (100): removed");
	await browser.press("4");
	const changes = (await rows()).map((row) => `${row[4]} ${row[3]}`);
	assert.ok(changes.includes("kept 0") && changes.includes("removed -100"), changes);
});

test("the theme follows the system until it is chosen", async () => {
	const paper = () => browser.run(() => getComputedStyle(document.body).backgroundColor);
	await show("small.html", SMALL);
	assert.equal(await paper(), "rgb(255, 255, 255)");
	await browser.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: "dark" }] });
	await browser.until(() => document.documentElement.dataset.theme === "dark");
	assert.equal(await paper(), "rgb(13, 17, 23)");
	await browser.press("t");
	assert.deepEqual([await paper(), await fragment()], ["rgb(255, 255, 255)", { theme: "light" }]);
});

test("hostile names stay text in every view", async () => {
	const input = Buffer.concat([Buffer.from(`${HOSTILE.join(";")};bad`), Buffer.from([0xff, 0x1b]), Buffer.from(" 1\n")]);
	const names = [...HOSTILE, "bad\\xff\\x1b"];
	await show("hostile.svg", input, "--title", HOSTILE[1]);
	assert.deepEqual((await browser.texts("#boxes text")).slice(1), names);
	assert.equal(await browser.text(".big"), HOSTILE[1]);
	await show("hostile.html", input, "--title", HOSTILE[0]);
	assert.equal(await browser.text("h1"), HOSTILE[0]);
	await browser.press("2");
	assert.deepEqual(await browser.texts("td.name"), names);
	await browser.press("5");
	assert.deepEqual(await browser.texts(".node title"), names.slice(2));
	assert.equal((await browser.texts("img, script")).length, 2);
});

test("a mangled URL still shows a view", async () => {
	await show("small.html", SMALL);
	const url = await browser.run(() => location.href);
	for (const view of ["constructor", "flame", "top-down", "list", "pivot"]) {
		await browser.open(`${url}#view=${view}&zoom=9.x&open=7_-1&pivot=1e9&sort=z&event=no&color=no&threads=constructor&search=(`);
		assert.equal(await browser.text("#summary"), "100 samples");
	}
});

test("100,000 stacks make a small page, whose narrowest boxes a zoom reveals", async () => {
	await show("crowd.html", crowd(100000));
	assert.ok(fs.statSync("crowd.html").size < 3e6);
	for (const depth of [4, 6, 8]) await browser.click(await flameAt(0.001, depth));
	await browser.hover(await flameAt(0.5, 9));
	assert.match(await browser.text("#details"), /\(1\), self 0.00%: leaf0$/);
});

runSuite();
