// sysplot's page in Chromium, checked against what was planted and against the monitors. It prints TAP.
"use strict";

const assert = require("assert").strict;
const fs = require("fs");
const path = require("path");
const { browser, fragment, runSuite, test, tool } = require("./suite.js");

const START = 1767225600; // 2026-01-01
const HOSTILE = ["</script><img src=x onerror=alert(1)>", "<img src=x>"];
let planted;

process.env.TZ = "UTC";

const iso = (seconds) => new Date(seconds * 1000).toISOString();
const spanText = ({ from, to }) => `${iso(from).slice(0, 19).replace("T", " ")} to ${iso(to).slice(11, 19)} UTC`;
const number = (text) => Number(text.replace(/[,%]/g, ""));
const rows = (id) => browser.run((which) => [...document.querySelectorAll(`#${which} tbody tr`)].map((row) => [...row.children].map((cell) => cell.textContent)), id);
const figures = async (chart) => (await browser.texts(`#chart-${chart} .legend b, #chart-${chart} .figures > *`)).map(number);
const ask = (name, { from, to }, ...options) => tool(name, ["--archive", "days", "--from", `@${from}`, "--to", `@${to}`, "--json", ...options]).trim().split("\n").map(JSON.parse);

function near(text, figure, within = 0.0101) {
	assert.ok(Math.abs(number(String(text)) - figure) < within, `${text} is not ${figure}`);
}

// Nearly two days at ten seconds, so that a column far from any incident has two intervals. The first three hours have profiles.
async function showDays(hash = "") {
	if (!planted) {
		const lines = tool("plant", ["days", START, 10, 15000, 10, 1]).trim().split("\n");
		planted = lines.map((line) => line.split(",")).map(([from, to, resource, name, verdict, culprit]) => ({ from: Number(from), to: Number(to), resource, name, verdict, culprit }));
		tool("shelve", ["days", START, 10, 1080, 2, "made-up"]);
		tool("sysplot", ["--archive", "days", "-o", "days.html"]);
	}
	await browser.open(`file://${path.resolve("days.html")}${hash}`);
}

// Runs a script with the functions of trees.bash, which build a machine's /proc.
const withTrees = (script, ...words) => tool("bash", ["-ec", `. "$0"; ${script}`, path.join(__dirname, "../trees.bash"), ...words]);

// The point of a chart at a share of its width.
async function chartAt(chart, share) {
	const { left, width, y } = await browser.find(`#chart-${chart} canvas`);
	return { x: left + width * share, y };
}

async function shownSpan() {
	const { from, to } = await fragment();
	return { from: Date.parse(from) / 1000, to: Date.parse(to) / 1000 };
}

test("the first screen lists the incidents, and two clicks lead to the guilty function", async () => {
	await showDays();
	assert.equal(browser.requests.length, 1);
	assert.equal(await browser.text("#events-title"), "14 incidents, 1 note");
	assert.deepEqual(await browser.texts("#incidents b"), planted.map(({ culprit }) => culprit).filter(Boolean));
	assert.equal((await browser.texts("#incidents .subject"))[12], "deployed 2.4");
	await browser.click(await browser.find("#flags button", "1"));
	assert.match(await browser.text("#story"), /^CPU saturated: .* Mostly db \(pid 20\)/);
	assert.deepEqual(await browser.texts("#tops .span"), Array(4).fill(spanText(planted[0])));

	const [process] = ask("pstat", planted[0], "--summary", "--sort", "cpu_pct");
	const [command, pid, cpu] = (await rows("processes"))[0];
	assert.deepEqual([command, pid], ["db", "20"]);
	near(cpu, process.cpu_pct);

	const expected = ask("preport", planted[0], "--sort", "symbol");
	const shown = await rows("functions");
	assert.equal(shown[0][0], expected[0].symbol);
	for (const [name, , self] of shown.slice(0, 3)) near(self, expected.find(({ symbol }) => symbol === name).self_pct);
	await browser.click(await browser.find("#functions button"));
	near(parseFloat(await browser.text("#matched")), expected[0].total_pct, 2);
	assert.match(tool("bash", ["-c", `${await browser.text("#command")} && cat flame.html`]), /^<!DOCTYPE html>/);
});

test("each incident's tables put its culprit first, by the figure that matters", async () => {
	await showDays();
	for (const [index, incident] of planted.entries()) {
		await browser.press("n");
		assert.equal(await browser.text("#processes .span"), spanText(incident));
		if ([0, 3, 5].includes(index)) assert.equal((await rows("processes"))[0][0], incident.culprit);
		if (index === 5) assert.deepEqual((await rows("waits"))[0].slice(0, 4), ["rsync", "disk", "read", "/srv/private.tar"]);
		if (index === 10) assert.deepEqual([(await rows("cgroups")).find(([name]) => name === incident.name)[1], await figures("throttling")], ["50", [90]]);
	}
	assert.equal(await browser.run(() => document.getElementById("no-samples").hidden), false);
});

test("a drag zooms, the tables follow, and the URL and Back keep the view", async () => {
	await showDays();
	await browser.drag(await chartAt("cpu", 0.5), await chartAt("cpu", 0.25));
	const span = await shownSpan();
	near(span.from, START + 150110 / 4, 400);
	near(span.to, START + 150110 / 2, 400);
	const [, day, from, to] = (await browser.text("#processes .span")).match(/^(\S+) (\S+) to (\S+) UTC$/);
	const covered = { from: Date.parse(`${day}T${from}Z`) / 1000, to: Date.parse(`${day}T${to}Z`) / 1000 };
	near(covered.from, span.from, 150);
	near(covered.to, span.to, 150);
	near((await rows("processes"))[0][2], ask("pstat", covered, "--summary", "--sort", "cpu_pct")[0].cpu_pct);
	await browser.click(await browser.find("#processes th button", "Peak KiB"));
	await browser.open(await browser.run(() => location.href));
	assert.ok((await browser.text("#range")).startsWith(spanText(span)));
	assert.equal((await rows("processes"))[0][0], "java");
	await browser.press("0");
	await browser.run(() => history.back());
	await browser.until((text) => document.getElementById("range").textContent.startsWith(text), spanText(span));
});

test("one cursor gives every chart's figures, as the monitors have them", async () => {
	await showDays("#incident=4");
	await browser.hover(await chartAt("cpu", 0.5));
	const [, day, from, to] = (await browser.text("#moment")).match(/^At (\S+) (\S+) to (\S+) UTC$/);
	const interval = { from: Date.parse(`${day}T${from}Z`) / 1000, to: Date.parse(`${day}T${to}Z`) / 1000 };
	assert.equal(interval.to - interval.from, 10);
	near(interval.from, (planted[3].from + planted[3].to) / 2, 11);
	near((await figures("cpu"))[0], ask("cpustat", interval)[0].usr_pct);
	near((await figures("paging"))[0], ask("usar", interval, "-W")[0].swap_in_pages_per_s);
	const [link] = ask("linkstat", interval, "--iface=eth0");
	near((await figures("links"))[0], link.rx_kib_per_s + link.tx_kib_per_s, 0.02);
});

test("a spike of ten seconds in two days is drawn at its full height, and the pointer finds it", async () => {
	await showDays();
	const { x, y } = await chartAt("links", (planted[7].from - START) / 150110);
	const reachTop = await browser.run(() => {
		const canvas = document.querySelector("#chart-links canvas");
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, 1);
		return Array.from({ length: canvas.width }, (_, i) => i).filter((i) => data[4 * i + 3] > 240).map((i) => i + canvas.getBoundingClientRect().left);
	});
	assert.ok(reachTop.length && reachTop.every((left) => Math.abs(left - x) < 2), `${reachTop} beside ${x}`);
	await browser.hover({ x: x + 2, y });
	assert.equal(await browser.text("#moment"), `At ${spanText(planted[7])}`);
	near((await figures("links"))[0], (120e6 * 1.1) / 1024, 0.5);
});

test("the keys alone lead through time and into the flame graph", async () => {
	await showDays();
	await browser.press("n", "n", "p", "ArrowRight");
	assert.equal((await figures("cpu"))[4], 100);
	await browser.press("f", "ArrowDown", "Enter", "ArrowDown");
	assert.match(await browser.text("#details"), /^75.00% .*: main in made-up$/);
	await browser.press("/", ..."turn", "Enter");
	assert.equal(await browser.text("#matched"), "100.00% matched");
	await browser.press("Escape", "Escape");
	assert.deepEqual(await fragment(), { incident: "1" });
	await browser.press("+");
	const closer = await shownSpan();
	await browser.press("]");
	near((await shownSpan()).from, (closer.from + closer.to) / 2);
	near(closer.to - closer.from, planted[0].to - planted[0].from);
	await browser.press("Escape");
	assert.deepEqual(await fragment(), {});
});

test("it fits a narrow screen, follows the system into the dark, and takes a mangled URL", async () => {
	await showDays("#from=x&to=1999-01-01&incident=99&zoom=9.x&processes=constructor&search=(&zone=%00");
	assert.match(await browser.text("#range"), /^2026-01-01 00:00:00 to 2026-01-02 17:41:50 UTC/);
	await browser.send("Emulation.setDeviceMetricsOverride", { width: 380, height: 700, deviceScaleFactor: 1, mobile: true });
	await browser.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: "dark" }] });
	await browser.until(() => getComputedStyle(document.body).backgroundColor === "rgb(13, 17, 23)" && document.querySelector("#chart-cpu canvas").width < 380);
	await browser.press("n");
	assert.equal(await browser.run(() => document.documentElement.scrollWidth), 380);
	assert.ok((await browser.find("#chart-cpu canvas")).width > 220);
});

test("it has its maker's time zone, across a change of the clocks, or UTC", async () => {
	tool("plant", ["spring", Date.parse("2026-03-29T00:00Z") / 1000, 10, 1000, 10]);
	tool("env", ["TZ=CET-1CEST,M3.5.0,M10.5.0/3", "sysplot", "--archive", "spring", "-o", "spring.html"]);
	await browser.open("spring.html");
	assert.equal(await browser.text("#zone"), "Times in CET (UTC+01:00), then CEST (UTC+02:00)");
	assert.match(await browser.text("#range"), /^2026-03-29 01:00:00 CET to 04:46:30 CEST/);
	assert.deepEqual(await browser.texts("#axis > *"), ["01:00", "01:30", "03:00", "03:30", "04:00", "04:30"]);
	await browser.press("u");
	assert.match(await browser.text("#range"), /^2026-03-29 00:00:00 to 02:46:30 UTC/);
});

test("hostile names and notes stay text", async () => {
	const script = `for up in 10 20 30; do tree $up $up "cpu0 $((up * 100)) 0 0 0 0 0 0 0 0 0"; process $up 5 "$2" utime=$((up * 100)); done
		sysrec --archive hostile --sysroot 10 --sysroot 20 --sysroot 30; sysrec --archive hostile --note "$1"`;
	withTrees(script, ...HOSTILE);
	tool("sysplot", ["--archive", "hostile", "--title", HOSTILE[0], "-o", "hostile.html"]);
	await browser.open("hostile.html");
	await browser.press("n");
	assert.ok((await browser.text("#story")).includes(`${HOSTILE[1]} (pid 5)`));
	assert.deepEqual([(await rows("processes"))[0][0], await browser.text("#chart-process_cpu .label"), await browser.text("#incidents b")], Array(3).fill(HOSTILE[1]));
	await browser.press("n");
	assert.deepEqual([await browser.text("h1"), await browser.text("#story")], Array(2).fill(HOSTILE[0]));
	assert.equal((await browser.texts("img, script")).length, 2);
});

test("a crowd of small processes is one row, and a clock that is set back loses no spike", async () => {
	const script = `for up in 10 20 30 40; do
			btime=$(($1 - (up > 20) * 600)) tree $up $up "cpu0 $((up > 30 ? 900 : 0)) 0 0 $((up * 100 - (up > 30 ? 900 : 0))) 0 0 0 0 0 0"
			process $up 5 big utime=$((up * 5))
			for pid in {10..36}; do process $up $pid cc utime=$up; done
		done
		sysrec --archive crowd --sysroot 10 --sysroot 20 --sysroot 30 --sysroot 40`;
	withTrees(script, START + 3600);
	tool("sysplot", ["--archive", "crowd", "-o", "crowd.html"]);
	await browser.open("crowd.html");
	assert.deepEqual((await rows("processes")).slice(0, 2).map((row) => row.slice(0, 3)), [["cc", "others", "20"], ["big", "5", "5"]]);
	assert.equal((await figures("cpu"))[0], 90);
});

test("without processes there are still charts, and the page says why it has no more", async () => {
	await showDays();
	fs.mkdirSync("bare");
	fs.copyFileSync("days/2026-01-01.system.usekit", "bare/2026-01-01.system.usekit");
	tool("sysplot", ["--archive", "bare", "--to", `@${START + 7200}`, "-o", "bare.html"]);
	await browser.open("bare.html");
	await browser.press("n", "f", "/");
	assert.equal((await figures("cpu"))[4], 100);
	assert.deepEqual(await browser.run(() => [...document.querySelectorAll("#tops article:not([hidden])")].map(({ id }) => id)), ["cgroups"]);
	assert.match(await browser.text("#remarks"), /no processes .*--no-tasks.*no waits .*--waits.*no profiles .*--profile/);
});

runSuite();
