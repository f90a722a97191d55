// node mixed.js [SECONDS]: JavaScript that recurses and makes garbage, and a loop in Wasm.
"use strict";

const section = (id, ...body) => [id, body.length, ...body];
// (func (export "spin") (param i32) (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) 1)))))
const body = [0, 0x03, 0x40, 0x20, 0, 0x41, 1, 0x6b, 0x22, 0, 0x0d, 0, 0x0b, 0x0b];
const wasm = Uint8Array.from([
	0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
	...section(1, 1, 0x60, 1, 0x7f, 0),
	...section(3, 1, 0),
	...section(7, 1, 4, ...Buffer.from("spin"), 0, 0),
	...section(10, 1, body.length, ...body),
]);
const { spin } = new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports;

function fibonacci(n) {
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function grow(depth) {
	return depth ? { left: grow(depth - 1), right: grow(depth - 1) } : { label: `leaf ${depth}` };
}

function shuffle(tree) {
	return JSON.stringify(tree).split("leaf").sort().length;
}

for (const end = Date.now() + 1000 * (process.argv[2] || 1); Date.now() < end; ) {
	fibonacci(26);
	shuffle(grow(12));
	grow(15);
	spin(3e6);
}
