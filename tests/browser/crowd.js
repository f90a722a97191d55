// Folded stacks that are all distinct: each spells its number in base 10, below three common frames.
"use strict";

module.exports = (count) =>
	Array.from({ length: count }, (_, number) => {
		const frames = [...String(number).padStart(5, "0")].map((digit, depth) => `level${depth}_${digit}`);
		return `start;main;run;${frames.join(";")};leaf${number % 997} ${1 + (number % 7)}\n`;
	}).join("");
