// Unpacking what page.c wrote.

/**
 * @typedef {{labels: string[], colors: number[], groups: number[], fills: number[]}} Palette
 * @typedef {{stack: number, event: number, thread: number, samples: number, period: number, base: boolean}} Sum
 * @typedef {object} Profile
 * @property {string} base The name of the earlier recording, or nothing.
 * @property {Record<string, string>} defaults
 * @property {string[]} names For each function; the page adds those that stand for threads.
 * @property {string[]} briefs Shorter names, where there are any.
 * @property {string[]} objects
 * @property {Palette[]} palettes
 * @property {{comm: string, tid: number}[]} threads
 * @property {{name: string, unit: string}[]} events
 * @property {Int32Array} callers For each stack; 0 is the empty one.
 * @property {Int32Array} functions
 * @property {Sum[]} sums
 */

/** @type {(base64: string) => Promise<Uint8Array>} */
async function inflate(base64) {
	const text = atob(base64);
	const packed = new Uint8Array(text.length);
	for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
	const stream = /** @type {ReadableStream} */ (new Response(packed).body).pipeThrough(new DecompressionStream("deflate"));
	return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @type {(base64: string) => Promise<Profile>} */
export async function unpack(base64) {
	const bytes = await inflate(base64);
	let at = 0;

	function varint() {
		let value = 0;
		for (let scale = 1; at < bytes.length; scale *= 128) {
			value += (bytes[at] & 127) * scale;
			if (bytes[at++] < 128) break;
		}
		return value;
	}

	const length = varint();
	/** @type {Profile} */
	const profile = JSON.parse(new TextDecoder().decode(bytes.subarray(at, (at += length))));
	const stacks = varint();
	profile.callers = new Int32Array(stacks).map((_, stack) => stack - varint());
	profile.functions = new Int32Array(stacks).map(varint);
	profile.sums = [];
	for (const base of [false, true]) {
		let stack = 0;
		for (const step of new Float64Array(varint()).map(varint)) {
			stack += step % 2 ? -(step + 1) / 2 : step / 2;
			profile.sums.push({ stack, event: varint(), thread: varint(), samples: varint(), period: varint(), base });
		}
	}
	return profile;
}
