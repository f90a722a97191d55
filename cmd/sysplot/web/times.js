// Times and figures as text. The zone is that of the page's maker, or UTC; never the browser's.

/**
 * @typedef {{from: number, offset: number, name: string}} Zone
 * @typedef {import("./history.js").Span} Span
 */

const DAY = 86400e3;
const TICKS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800, 604800, 2419200, 7257600].map((seconds) => seconds * 1000);

export const UTC = [{ from: 0, offset: 0, name: "UTC" }];

export class Clock {
	/** @param {Zone[]} zones In the order of time. */
	constructor(zones) {
		this.zones = zones;
	}

	/** @param {number} time */
	zoneAt(time) {
		return this.zones.reduce((found, zone) => (zone.from <= time ? zone : found));
	}

	// Such as "CET (UTC+01:00), then CEST (UTC+02:00)".
	describe() {
		const offsetOf = (/** @type {Zone} */ { offset }) => `UTC${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
		return [...new Set(this.zones.map((zone) => (zone.name === "UTC" ? zone.name : `${zone.name} (${offsetOf(zone)})`)))].join(", then ");
	}

	// As 2026-03-01 14:05:00.000, of which callers take a part.
	/** @param {number} time */
	stamp(time) {
		return new Date(time + this.zoneAt(time).offset).toISOString().slice(0, -1).replace("T", " ");
	}

	// With its zone, and without saying the date twice.
	/** @param {Span} span */
	span({ from, to }) {
		const [start, end] = [from, to].map((time) => this.stamp(time).slice(0, to - from < 2000 && (to - from) % 1000 ? 23 : 19));
		const [first, last] = [from, to].map((time) => this.zoneAt(time).name);
		return `${start}${first === last ? "" : ` ${first}`} to ${end.slice(start.slice(0, 10) === end.slice(0, 10) ? 11 : 0)} ${last}`;
	}

	// At round local times.
	/** @param {Span} span @param {number} most */
	ticks({ from, to }, most) {
		const step = TICKS.find((length) => (to - from) / length <= most) || Math.ceil((to - from) / most / DAY) * DAY;
		return this.zones.flatMap((zone) => {
			const ticks = [];
			for (let time = Math.ceil((from + zone.offset) / step) * step - zone.offset; time <= to; time += step) {
				const stamp = this.stamp(time);
				if (this.zoneAt(time) === zone) ticks.push({ time, label: (time + zone.offset) % DAY ? stamp.slice(step < 1000 ? 14 : 11, step < 1000 ? 22 : step < 60e3 ? 19 : 16) : stamp.slice(5, 10) });
			}
			return ticks;
		});
	}
}

// Such as 2h05m.
/** @param {number} length */
export function lengthText(length) {
	const seconds = Math.round(length / 1000);
	const pair = (/** @type {number} */ large, /** @type {number} */ small, /** @type {string} */ units) =>
		`${Math.floor(seconds / large)}${units[0]}${seconds % large < small ? "" : String(Math.floor((seconds % large) / small)).padStart(2, "0") + units[1]}`;
	if (seconds < 60) return `${seconds < 10 ? Number((length / 1000).toFixed(2)) : seconds}s`;
	return seconds < 3600 ? pair(60, 1, "ms") : seconds < 86400 ? pair(3600, 60, "hm") : pair(86400, 3600, "dh");
}

const HUNDREDTHS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} figure */
export const figureText = (figure) => (Number.isNaN(figure) ? "-" : figure > 0 && figure < 0.005 ? "<0.01" : HUNDREDTHS.format(figure < 1e5 ? figure : Math.round(figure)));

/** @param {number} figure */
export const scaleText = (figure) => COMPACT.format(figure);
