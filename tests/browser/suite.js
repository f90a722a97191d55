// What the files of tests share: one browser, a folder to work in, and TAP.
"use strict";

const assert = require("assert").strict;
const { execFileSync, spawnSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { Browser } = require("./chromium.js");

const tests = [];
const browser = new Browser();

const test = (name, body) => tests.push({ name, body });
const tool = (name, options, input) => execFileSync(name, options, { input, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
const fragment = () => browser.run(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));

async function runSuite() {
	const folder = fs.mkdtempSync(path.join(os.tmpdir(), "browser."));
	const present = spawnSync(process.env.CHROMIUM || "chromium", ["--version"]).status === 0;
	process.chdir(folder);
	if (present) browser.start();
	for (const [index, { name, body }] of tests.entries()) {
		try {
			if (!present) throw Object.assign(new Error("no chromium"), { skip: true });
			await body();
			assert.deepEqual(browser.errors.splice(0), []);
			console.log(`ok ${index + 1} ${name}`);
		} catch (error) {
			console.log(error.skip ? `ok ${index + 1} ${name} # skip ${error.message}` : `not ok ${index + 1} ${name}\n${error.stack.replace(/^/gm, "# ")}`);
			if (present) browser.errors.length = 0;
		}
	}
	if (present) await browser.close();
	fs.rmSync(folder, { recursive: true });
}

module.exports = { browser, fragment, runSuite, test, tool };
