// Drives Chromium through its debugging pipe, with real mouse and keyboard events.
"use strict";

const { spawn } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { pathToFileURL } = require("url");

const FLAGS = [
	"--headless",
	"--disable-gpu",
	"--disable-quic",
	"--no-first-run",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-sync",
	"--remote-debugging-pipe",
	...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

class Browser {
	start() {
		this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "chromium."));
		this.child = spawn(process.env.CHROMIUM || "chromium", [...FLAGS, `--user-data-dir=${this.folder}`], {
			stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
		});
		this.waiting = new Map();
		this.sent = 0;
		this.errors = [];
		this.requests = [];
		let rest = "";
		this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
			const messages = (rest + text).split("\0");
			rest = messages.pop();
			for (const message of messages) this.take(JSON.parse(message));
		});
	}

	take({ id, method, params, result, error }) {
		if (id) this.waiting.get(id)(result, error);
		if (method === "Runtime.exceptionThrown") this.errors.push(JSON.stringify(params.exceptionDetails));
		if (method === "Page.javascriptDialogOpening") this.errors.push(`a dialog opened: ${params.message}`);
		if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
	}

	send(method, params = {}, sessionId = this.session) {
		this.child.stdio[3].write(`${JSON.stringify({ id: ++this.sent, method, params, sessionId: sessionId || undefined })}\0`);
		return new Promise((resolve, reject) =>
			this.waiting.set(this.sent, (result, error) => (error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result))),
		);
	}

	// In a new tab, as a colleague would. Either a file or a whole URL.
	async open(file) {
		const previous = this.target;
		this.target = (await this.send("Target.createTarget", { url: "about:blank" }, "")).targetId;
		if (previous) await this.send("Target.closeTarget", { targetId: previous }, "");
		this.session = (await this.send("Target.attachToTarget", { targetId: this.target, flatten: true }, "")).sessionId;
		for (const domain of ["Runtime", "Page", "Network"]) await this.send(`${domain}.enable`);
		await this.send("Emulation.setDeviceMetricsOverride", { width: 1280, height: 800, deviceScaleFactor: 1, mobile: false });
		await this.send("Emulation.setFocusEmulationEnabled", { enabled: true });
		this.requests = [];
		await this.send("Page.navigate", { url: file.startsWith("file:") ? file : pathToFileURL(file).href });
		await this.until(() => !!document.querySelector("body[data-ready], svg #reset") && document.readyState === "complete");
	}

	// Runs a function in the page.
	async run(action, ...values) {
		const expression = `(${action})(...${JSON.stringify(values)})`;
		const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
		if (exceptionDetails) throw new Error(result.description);
		return result.value;
	}

	async until(condition, ...values) {
		for (let tries = 0; !(await this.run(condition, ...values)); tries++) {
			if (this.errors.length || tries > 1500) throw new Error(`gave up waiting for ${condition}: ${this.errors}`);
			await new Promise((resolve) => setTimeout(resolve, 20));
		}
	}

	texts(selector) {
		return this.run((wanted) => [...document.querySelectorAll(wanted)].map((element) => element.textContent), selector);
	}

	async text(selector) {
		return (await this.texts(selector))[0];
	}

	// The place of the first such element that has the text.
	find(selector, text = "") {
		return this.run(
			(wanted, part) => {
				const element = [...document.querySelectorAll(wanted)].find((each) => each.textContent.includes(part));
				element.scrollIntoView({ block: "nearest" });
				const { x, y, width, height } = element.getBoundingClientRect();
				return { x: x + width / 2, y: y + height / 2, left: x, bottom: y + height, width, height };
			},
			selector,
			text,
		);
	}

	hover({ x, y }) {
		return this.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
	}

	async click({ x, y }, times = 1) {
		await this.hover({ x, y });
		for (let clickCount = 1; clickCount <= times; clickCount++)
			for (const type of ["mousePressed", "mouseReleased"]) await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount });
	}

	async drag(from, to) {
		await this.hover(from);
		for (const [type, { x, y }] of [["mousePressed", from], ["mouseMoved", to], ["mouseReleased", to]]) await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
	}

	async press(...keys) {
		for (const key of keys) {
			await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key.length === 1 ? key : undefined });
			await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
		}
	}

	choose(id, value) {
		return this.run(
			(which, chosen) => Object.assign(document.getElementById(which), { value: chosen }).dispatchEvent(new Event("change")),
			id,
			value,
		);
	}

	async screenshot(file) {
		fs.writeFileSync(file, Buffer.from((await this.send("Page.captureScreenshot")).data, "base64"));
	}

	async close() {
		const ended = new Promise((resolve) => this.child.on("exit", resolve));
		this.send("Browser.close", {}, "");
		await ended;
		fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 20 });
	}
}

module.exports = { Browser };
