// Unpacking what pack.c wrote.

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

/** A page's data: its description, and the numbers that follow, to be read in their order. */
export class Pack {
	/** @param {Uint8Array} bytes */
	constructor(bytes) {
		this.bytes = bytes;
		this.at = 0;
		const length = this.number();
		this.description = JSON.parse(new TextDecoder().decode(bytes.subarray(this.at, (this.at += length))));
	}

	number() {
		let value = 0;
		for (let scale = 1; this.at < this.bytes.length; scale *= 128) {
			value += (this.bytes[this.at] & 127) * scale;
			if (this.bytes[this.at++] < 128) break;
		}
		return value;
	}

	// Each was written as its difference from the one before.
	/** @param {number} count */
	steps(count) {
		let value = 0;
		return new Float64Array(count).map(() => {
			const step = this.number();
			return (value += step % 2 ? -(step + 1) / 2 : step / 2);
		});
	}

	stacks() {
		const count = this.number();
		return { callers: new Int32Array(count).map((_, stack) => stack - this.number()), functions: new Int32Array(count).map(() => this.number()) };
	}
}

/** @type {(base64: string) => Promise<Pack>} */
export const unpack = async (base64) => new Pack(await inflate(base64));
