// For make bench: prints the median and the worst milliseconds from a click to the frame that shows it.
"use strict";

const { execFileSync } = require("child_process");
const { Browser } = require("./chromium.js");
const crowd = require("./crowd.js");

async function measure() {
	const browser = new Browser();
	const times = [];
	execFileSync("pflame", ["-o", "crowd.html"], { input: crowd(100000) });
	browser.start();
	await browser.open("crowd.html");
	for (let click = 0; click < 40; click++) {
		const time = await browser.run(async (row) => {
			const canvas = document.querySelector("canvas");
			const { left, bottom } = canvas.getBoundingClientRect();
			const start = performance.now();
			canvas.dispatchEvent(new MouseEvent("click", { clientX: left + 500, clientY: bottom - 11 - 18 * row }));
			await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
			return performance.now() - start;
		}, [4, 0, 5, 3, 6][click % 5]);
		times.push(Math.round(time));
	}
	await browser.close();
	times.sort((a, b) => a - b);
	console.log(times[times.length / 2], times[times.length - 1]);
}

measure();
