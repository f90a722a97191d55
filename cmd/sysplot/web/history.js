// Reading what page.c wrote. Times are milliseconds since 1970, and what is unknown is NaN.

/**
 * @typedef {import("../../../libcommon/web/data.js").Pack} Pack
 * @typedef {{from: number, to: number}} Span
 * @typedef {Span & {covered: number}} Sheet The intervals of one slice of time.
 * @typedef {Span & {peak: number, resource: string, name: string, verdict: string, culprit: string, finding: string, culprits: string, next: string}} Incident
 * @typedef {{columns: Float64Array, means: Float64Array, peaks: Float64Array}} Trace
 *   Only the columns that it has. They rise, unless the clock was set back.
 * @typedef {Trace & {name: string, apart: number}} Series
 * @typedef {{name: string, title: string, unit: string, kind: string, fullScale: number, covered: Trace, series: Series[]}} ChartData
 * @typedef {object} Ranking
 * @property {string} name
 * @property {string} title
 * @property {string[]} labels
 * @property {{heading: string, isPeak: number}[]} measures
 * @property {{pid: number, labels: string[]}[]} rows
 * @property {(Sheet & {entries: {row: number, figures: number[]}[]})[]} sheets
 * @typedef {Sheet & {period: number, stacks: Float64Array, threads: Float64Array, samples: Float64Array, hottest: {fn: number, samples: number}[]}} FlameSheet
 * @typedef {object} Recorded
 * @property {string} archive As a word for a shell, or nothing.
 * @property {string} release
 * @property {string} machine
 * @property {import("./times.js").Zone[]} zones
 * @property {Float64Array} edges Of the charts' columns.
 * @property {Incident[]} incidents
 * @property {ChartData[]} charts
 * @property {Ranking[]} rankings
 * @property {import("../../../libcommon/web/data.js").Profile} profile Without its sums, which are in `flames`.
 * @property {FlameSheet[]} flames
 * @property {string[]} remarks
 * @property {string[]} warnings
 */

// As codes.h has them: unknown, zero, a trace, and then hundredths.
/** @param {number} code */
const figureOf = (code) => (code > 2 ? (code - 2) / 100 : [NaN, 0, 0.001][code]);

/** @type {(pack: Pack) => Trace} */
function readTrace(pack) {
	const columns = pack.steps(pack.number());
	const means = pack.steps(columns.length);
	return { columns, peaks: means.map((code) => figureOf(code + pack.number())), means: means.map(figureOf) };
}

/** @type {<T>(pack: Pack, readRest: () => T) => (Sheet & T)[]} */
const readSheets = (pack, readRest) => Array.from({ length: pack.number() }, () => ({ from: pack.number(), to: pack.number(), covered: pack.number(), ...readRest() }));

// Each item starts with its number plus 1, and a 0 ends them.
/** @type {<T>(pack: Pack, readItem: (number: number) => T) => T[]} */
function readItems(pack, readItem) {
	const items = [];
	for (let number; (number = pack.number()); ) items.push(readItem(number - 1));
	return items;
}

/** @type {(pack: Pack, ranking: Ranking) => {entries: {row: number, figures: number[]}[]}} */
const readEntries = (pack, { measures }) => ({ entries: readItems(pack, (row) => ({ row, figures: measures.map(() => figureOf(pack.number())) })) });

/** @param {Pack} pack */
function readSamples(pack) {
	const period = pack.number();
	const stacks = pack.steps(pack.number());
	return { period, stacks, threads: stacks.map(() => pack.number()), samples: stacks.map(() => pack.number()), hottest: readItems(pack, (fn) => ({ fn, samples: pack.number() })) };
}

/** @type {(pack: Pack) => Recorded} */
export function readHistory(pack) {
	/** @type {Recorded} */
	const recorded = { ...pack.description, edges: pack.steps(pack.number()) };
	for (const chart of recorded.charts) {
		chart.covered = readTrace(pack);
		for (const series of chart.series) Object.assign(series, readTrace(pack));
	}
	for (const ranking of recorded.rankings) ranking.sheets = readSheets(pack, () => readEntries(pack, ranking));
	recorded.profile = {
		...recorded.profile,
		...pack.stacks(),
		threads: pack.description.profile.threads.map((/** @type {string} */ comm) => ({ comm, tid: -1 })),
		events: [{ name: "cpu-clock", unit: "nanoseconds" }],
		defaults: { threads: "by-name", icicle: "1", from: "", to: "", incident: "", zone: "" },
		base: "",
		sums: [],
	};
	recorded.flames = readSheets(pack, () => readSamples(pack));
	return recorded;
}

// As with --from and --to, a sheet belongs to a span that holds half of it, or of which it holds half.
/** @type {<T extends Sheet>(sheets: T[], span: Span) => T[]} */
export function sheetsIn(sheets, span) {
	const shared = (/** @type {Sheet} */ sheet) => Math.min(sheet.to, span.to) - Math.max(sheet.from, span.from);
	const touching = sheets.filter((sheet) => shared(sheet) > 0);
	const belonging = touching.filter((sheet) => shared(sheet) >= Math.min(sheet.to - sheet.from, span.to - span.from) / 2);
	return belonging.length ? belonging : touching;
}

/** @type {(sheets: Sheet[]) => Sheet} */
export const joinSheets = (sheets) =>
	sheets.reduce((all, { from, to, covered }) => ({ from: Math.min(all.from, from), to: Math.max(all.to, to), covered: all.covered + covered }), { from: Infinity, to: -Infinity, covered: 0 });
