// What is shown. All of it is in the URL's fragment, and the rest follows from that.
import { ROOT, Tree, byFunction, goneSums } from "./calls.js";
import { GONE_FILL, amount, changeColor, hex, matcher, percent, shorten } from "./format.js";

/**
 * @typedef {import("./data.js").Profile} Profile
 * @typedef {import("./data.js").Sum} Sum
 * @typedef {import("./calls.js").Figures} Figures
 * @typedef {{render: () => void, keys: string, takeKey: (key: string) => boolean, chosen: () => number}} View
 *   `chosen` is the function to pivot on, or ROOT.
 */

const SCHEMES = ["kind", "tier", "dso"];
const PREFERS_DARK = matchMedia("(prefers-color-scheme: dark)");
const THREAD_FILL = "#cad0d8";

export class Model {
	/** @param {Profile} profile @param {() => void} onChange */
	constructor(profile, onChange) {
		this.profile = profile;
		this.onChange = onChange;
		/** @type {Record<string, string>} */
		this.defaults = { view: "flame", thread: "", search: "", zoom: "", open: "", pivot: "", sort: "self", theme: "", ...profile.defaults };
		/** @type {Map<string, {key: string, value: any}>} */
		this.memos = new Map();
		this.functionCount = profile.names.length;
		// A thread is drawn as a function. Their numbers must not depend on what was looked at before.
		/** @type {Map<string, number>} */
		const numbers = new Map([["", ROOT]]);
		const numberOf = (/** @type {string} */ name) => numbers.get(name) || Number(numbers.set(name, profile.names.push(name) - 1).get(name));
		/** @type {Record<string, number[]>} */
		this.roots = {
			"by-name": profile.threads.map((thread) => numberOf(thread.comm)),
			apart: profile.threads.map((thread) => numberOf(thread.tid < 0 ? thread.comm : `${thread.comm} ${thread.tid}`)),
		};
		this.state = this.read();
	}

	read() {
		return { ...this.defaults, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
	}

	/** @param {Record<string, string>} changes @param {boolean} [minor] It makes no step in the browser's history. */
	set(changes, minor) {
		Object.assign(this.state, changes);
		const fragment = new URLSearchParams(Object.entries(this.state).filter(([key, value]) => value !== this.defaults[key]));
		history[minor ? "replaceState" : "pushState"](null, "", `#${fragment}`);
		this.onChange();
	}

	// Draws the page, and again whenever the browser changes something.
	follow() {
		PREFERS_DARK.addEventListener("change", this.onChange);
		addEventListener("popstate", () => {
			this.state = this.read();
			this.onChange();
		});
		this.onChange();
	}

	showTheme() {
		document.documentElement.dataset.theme = this.state.theme || (PREFERS_DARK.matches ? "dark" : "light");
	}

	flipTheme() {
		this.set({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" }, true);
	}

	// Works it out anew only when these parts of the state have changed.
	/** @template T @param {string} name @param {string[]} parts @param {() => T} work @returns {T} */
	memo(name, parts, work) {
		const key = JSON.stringify(parts.map((part) => this.state[part]));
		let memo = this.memos.get(name);
		if (!memo || memo.key !== key) this.memos.set(name, (memo = { key, value: work() }));
		return memo.value;
	}

	get event() {
		return Math.max(this.profile.events.findIndex((event) => event.name === this.state.event), 0);
	}

	get selection() {
		return this.memo("selection", ["event", "thread"], () => this.addUpSamples());
	}

	// The earlier recording's threads go by their names.
	addUpSamples() {
		const { names, threads } = this.profile;
		const wanted = this.state.thread;
		const event = this.event;
		const present = threads.map((thread, i) => !wanted || thread.comm === wanted || names[this.roots.apart[i]] === wanted);
		const comms = new Set(threads.filter((_, i) => present[i]).map((thread) => thread.comm));
		const sums = this.profile.sums.filter((sum) => sum.event === event && (sum.base ? comms.has(threads[sum.thread].comm) : present[sum.thread]));
		const totals = { sums, total: 0, base: 0, samples: 0 };
		for (const sum of sums) {
			totals[sum.base ? "base" : "total"] += sum.period;
			totals.samples += sum.base ? 0 : sum.samples;
		}
		return totals;
	}

	get functions() {
		return this.memo("functions", ["event", "thread"], () => byFunction(this.profile, this.selection.sums));
	}

	get matches() {
		return this.memo("matches", ["search"], () => this.profile.names.map(this.state.search ? matcher(this.state.search) : () => false));
	}

	get flameTree() {
		return this.memo("flame", ["event", "thread", "threads", "reverse", ...(this.profile.base ? ["color"] : [])], () => {
			const roots = this.roots[this.state.threads];
			const { sums } = this.selection;
			const tree = new Tree(this.profile, sums, { reverse: !!this.state.reverse, fold: false, rootOf: (sum) => (roots && roots[sum.thread]) || ROOT });
			if (this.showsChange) tree.addGone(this.profile.names.indexOf("[gone]"), goneSums(this.profile, sums).map((sum) => ({ ...sum, base: false, period: sum.period * this.goneScale })));
			return tree;
		});
	}

	get tableTree() {
		return this.memo("table", ["event", "thread", "view"], () => new Tree(this.profile, this.selection.sums, { reverse: this.state.view === "bottom-up", fold: true, rootOf: () => ROOT }));
	}

	get palette() {
		return this.profile.palettes[Math.max(SCHEMES.indexOf(this.state.color), 0)];
	}

	get isAbsolute() {
		return this.state.color === "absolute";
	}

	get showsChange() {
		return (this.isAbsolute || this.state.color === "change") && this.selection.base > 0;
	}

	// From a period of the earlier recording to a width.
	get goneScale() {
		return this.isAbsolute ? 1 : this.selection.total / this.selection.base;
	}

	// The root of the flame graph is wider, by what is gone.
	/** @param {Figures} figures */
	totalOf(figures) {
		return figures.fn === ROOT ? this.selection.total : figures.total;
	}

	// Of its share, in percentage points; or of its amount, as a share of the earlier total.
	/** @param {Figures} figures */
	change(figures) {
		const { total, base } = this.selection;
		return (this.totalOf(figures) / (this.isAbsolute ? base : total) - figures.base / base) * 100;
	}

	get mostChange() {
		return this.memo("change", ["event", "thread", "color"], () => this.functions.reduce((most, figures) => Math.max(most, Math.abs(this.change(figures))), 1));
	}

	/** @param {Figures} figures */
	fill(figures) {
		if (figures.gone) return GONE_FILL;
		if (this.showsChange) return changeColor(this.change(figures) / this.mostChange);
		return figures.fn === ROOT || figures.fn >= this.functionCount ? THREAD_FILL : hex(this.palette.fills[figures.fn]);
	}

	/** @param {number} fn */
	name(fn) {
		return fn === ROOT ? "all" : this.profile.names[fn];
	}

	/** @param {number} fn @param {number} room In letters. */
	label(fn, room) {
		return shorten((this.name(fn).length > room && this.profile.briefs[fn]) || this.name(fn), room);
	}

	/** @param {number} period */
	share(period) {
		return percent(period, this.selection.total);
	}

	/** @param {number} period */
	amount(period) {
		return amount(period, this.profile.events[this.event].unit);
	}

	/** @param {Figures} figures */
	describe(figures) {
		const object = this.profile.objects[figures.fn];
		const what = `${this.name(figures.fn)}${object ? ` in ${object}` : ""}`;
		const base = figures.gone ? Math.round(figures.total / this.goneScale) : figures.base;
		const was = this.selection.base ? `, was ${percent(base, this.selection.base)} (${this.amount(base)})` : "";
		const total = this.totalOf(figures);
		return figures.gone ? `Gone${was}: ${what}` : `${this.share(total)} (${this.amount(total)})${was}, self ${this.share(figures.self)}: ${what}`;
	}

	/** @param {number} fn */
	pivotOn(fn) {
		this.set(fn >= 0 && fn < this.functionCount ? { view: "pivot", pivot: String(fn) } : { view: "pivot" });
	}
}

/** @type {(text: string) => number[]} */
export const pathFrom = (text) => (text ? text.split(".").map(Number) : []);
