// What is shown: pflame's model, with a span of time. All of it is in the URL's fragment.
import { Model } from "../../../libcommon/web/state.js";
import { sheetsIn } from "./history.js";
import { Clock, UTC } from "./times.js";

/**
 * @typedef {import("./history.js").Span} Span
 * @typedef {import("../../../libcommon/web/data.js").Sum} Sum
 */

const LEAST_SPAN = 100;
// An incident is shown with so many columns on each side, or half its length if that is more.
const CONTEXT_COLUMNS = 10;

export class View extends Model {
	/** @param {import("./history.js").Recorded} recorded @param {() => void} onChange */
	constructor(recorded, onChange) {
		super(recorded.profile, onChange);
		this.recorded = recorded;
		this.edges = recorded.edges;
		this.whole = { from: this.edges[0], to: Math.max(this.edges[this.edges.length - 1], this.edges[0] + 1) };
	}

	// Everything follows from the time too.
	/** @template T @param {string} name @param {string[]} parts @param {() => T} work @returns {T} */
	memo(name, parts, work) {
		return super.memo(name, [...parts, "from", "to", "incident"], work);
	}

	get clock() {
		return new Clock(this.state.zone === "utc" ? UTC : this.recorded.zones);
	}

	/** @returns {import("./history.js").Incident | undefined} */
	get incident() {
		return this.recorded.incidents[parseInt(this.state.incident) - 1];
	}

	// What the charts show.
	/** @returns {Span} */
	get span() {
		return this.memo("span", [], () => {
			const { incident, whole } = this;
			const wanted = incident ? this.around(incident) : { from: Date.parse(this.state.from), to: Date.parse(this.state.to) };
			const span = { from: Math.max(wanted.from || whole.from, whole.from), to: Math.min(wanted.to || whole.to, whole.to) };
			return span.to > span.from ? span : whole;
		});
	}

	// What the tables and the flame graph are to show.
	/** @returns {Span} */
	get chosen() {
		return this.incident && this.incident.verdict ? this.incident : this.span;
	}

	/** @param {Span} span */
	around({ from, to }) {
		const last = this.edges.length - 1;
		return {
			from: Math.min(from - (to - from) / 2, this.edges[Math.max(this.columnAt(from) - CONTEXT_COLUMNS, 0)]),
			to: Math.max(to + (to - from) / 2, this.edges[Math.min(this.columnAt(to) + CONTEXT_COLUMNS, last)]),
		};
	}

	// The one that holds the time, or the nearest.
	/** @param {number} time */
	columnAt(time) {
		let [low, high] = [0, this.edges.length - 1];
		while (low + 1 < high) {
			const middle = (low + high) >> 1;
			[low, high] = this.edges[middle] <= time ? [middle, high] : [low, middle];
		}
		return low;
	}

	// The first and the last that the charts show.
	get columns() {
		return this.memo("columns", [], () => ({ first: this.columnAt(this.span.from), last: this.columnAt(this.span.to - 0.5) }));
	}

	// From 0 at the charts' left edge to 1 at their right.
	/** @param {number} time */
	place(time) {
		return (time - this.span.from) / (this.span.to - this.span.from);
	}

	/** @param {number} place */
	timeAt(place) {
		return this.span.from + place * (this.span.to - this.span.from);
	}

	// A span that reaches past an end is moved back inside.
	/** @param {Span} span */
	show({ from, to }) {
		const { whole } = this;
		const length = Math.min(Math.max(to - from, LEAST_SPAN), whole.to - whole.from);
		const start = Math.min(Math.max(from, whole.from), whole.to - length);
		const stamp = (/** @type {number} */ time) => (length === whole.to - whole.from ? "" : new Date(Math.round(time)).toISOString());
		this.set({ from: stamp(start), to: stamp(start + length), incident: "", zoom: "" });
	}

	/** @param {number} index */
	showIncident(index) {
		if (this.recorded.incidents[index]) this.set({ from: "", to: "", incident: String(index + 1), zoom: "" });
	}

	get flameSheets() {
		return this.memo("sheets", [], () => sheetsIn(this.recorded.flames, this.chosen));
	}

	addUpSamples() {
		/** @type {Map<number, Sum>} */
		const sums = new Map();
		const totals = { total: 0, base: 0, samples: 0 };
		for (const { period, stacks, threads, samples } of this.flameSheets) {
			stacks.forEach((stack, i) => {
				const key = stack * this.profile.threads.length + threads[i];
				const sum = sums.get(key) || { stack, event: 0, thread: threads[i], samples: 0, period: 0, base: false };
				sums.set(key, sum);
				sum.samples += samples[i];
				sum.period += samples[i] * period;
				totals.samples += samples[i];
				totals.total += samples[i] * period;
			});
		}
		return { ...totals, sums: [...sums.values()] };
	}

	// This page has no pivot, so the function is searched for.
	/** @param {number} fn */
	pivotOn(fn) {
		if (fn >= 0) this.set({ search: `^${this.name(fn).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$` });
	}
}

// Its class for the style sheet.
/** @param {import("./history.js").Incident} incident */
export const toneOf = (incident) => incident.verdict || "mark";
