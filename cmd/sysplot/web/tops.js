// The tables and the flame graph of the chosen time.
import { periodWith } from "../../../libcommon/web/calls.js";
import { byId, control, make, swatch } from "../../../libcommon/web/dom.js";
import { FlameView } from "../../../libcommon/web/flame.js";
import { joinSheets, sheetsIn } from "./history.js";
import { figureText, lengthText } from "./times.js";

/**
 * @typedef {import("./history.js").Ranking} Ranking
 * @typedef {import("./view.js").View} View
 * @typedef {{pid: number, labels: string[], figures: number[]}} Row
 */

const MOST_ROWS = 8;

// The figure that explains each kind of incident, where a table has it.
/** @type {Record<string, string[]>} */
const TELLING = { memory: ["Peak KiB"], disk: ["Read KiB/s", "Written KiB/s"], filesystem: ["Written KiB/s"], cgroup: ["Throttled ms/s"] };

// What they really cover, which is whole slices.
/** @type {(view: View, sheets: import("./history.js").Sheet[]) => string} */
function spanText(view, sheets) {
	const all = joinSheets(sheets);
	if (!sheets.length) return "";
	return `${view.clock.span(all)}${all.covered < 0.98 * (all.to - all.from) ? `, of which ${lengthText(all.covered)} were recorded` : ""}`;
}

/** @type {(share: number, text: string) => HTMLElement} */
const rankedCell = (share, text) => make("td", { class: "ranked", style: `--share:${share * 100}%` }, text);

/** @type {(headings: HTMLElement[], rows: HTMLElement[][]) => HTMLElement} */
const tableOf = (headings, rows) => make("table", {}, make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...rows.map((cells) => make("tr", {}, ...cells))));

export class TopTable {
	/** @param {Ranking} ranking @param {View} view */
	constructor(ranking, view) {
		this.ranking = ranking;
		this.view = view;
		this.element = make("article", { id: ranking.name });
		this.hasPids = ranking.rows.some((row) => row.pid);
	}

	/** @param {number[]} sum @param {number[]} figures @param {number} weight */
	add(sum, figures, weight) {
		figures.forEach((figure, i) => {
			if (!Number.isNaN(figure)) sum[i] = this.ranking.measures[i].isPeak ? Math.max(sum[i] || 0, figure) : (sum[i] || 0) + figure * weight;
		});
		return sum;
	}

	/** @param {Ranking["sheets"]} sheets @returns {Row[]} */
	addUp(sheets) {
		const { measures, rows } = this.ranking;
		const covered = joinSheets(sheets).covered;
		/** @type {Map<number, number[]>} */
		const sums = new Map();
		for (const sheet of sheets) for (const { row, figures } of sheet.entries) sums.set(row, this.add(sums.get(row) || measures.map(() => NaN), figures, sheet.covered / covered));
		return [...sums].map(([row, figures]) => ({ ...rows[row], figures }));
	}

	// As within a slice, processes of one name that do not make it alone compete together.
	/** @param {Row[]} all @param {number} order */
	highest(all, order) {
		const ranked = (/** @type {Row[]} */ rows) => rows.filter(({ figures }) => figures[order] > 0).sort((a, b) => b.figures[order] - a.figures[order]);
		const alone = ranked(all.filter(({ pid }) => pid)).slice(0, MOST_ROWS);
		/** @type {Map<string, Row>} */
		const crowds = new Map();
		for (const row of all.filter((each) => !alone.includes(each))) {
			const key = JSON.stringify(row.labels);
			const crowd = crowds.get(key);
			crowds.set(key, crowd ? { pid: 0, labels: row.labels, figures: this.add([...crowd.figures], row.figures, 1) } : row);
		}
		return ranked([...alone, ...crowds.values()]).slice(0, MOST_ROWS);
	}

	// The reader's choice, or else what suits the incident.
	/** @param {number[]} tops The highest figure of each measure. */
	order(tops) {
		const { incident, state } = this.view;
		const headings = this.ranking.measures.map(({ heading }) => heading);
		const telling = ((incident && TELLING[incident.resource]) || []).map((heading) => headings.indexOf(heading)).sort((a, b) => tops[b] - tops[a]);
		return [parseInt(state[this.ranking.name]), ...telling, ...tops.keys()].find((measure) => tops[measure] > 0) || 0;
	}

	/** @param {number} measure @param {boolean} isOrder */
	heading(measure, isOrder) {
		const button = make("button", { id: `${this.ranking.name}-${measure}` }, this.ranking.measures[measure].heading);
		button.addEventListener("click", () => {
			this.view.set({ [this.ranking.name]: String(measure) }, true);
			byId(button.id).focus();
		});
		return make("th", isOrder ? { "aria-sort": "descending" } : {}, button);
	}

	// Columns that have nothing to say are left out.
	/** @param {Row[]} all */
	table(all) {
		const { labels, measures } = this.ranking;
		const topsOf = (/** @type {Row[]} */ rows) => measures.map((_, i) => rows.reduce((most, { figures }) => Math.max(most, figures[i] || 0), 0));
		const order = this.order(topsOf(all));
		const rows = this.highest(all, order);
		const tops = topsOf([...all, ...rows]);
		const named = [...labels.keys()].filter((i) => rows.some((row) => row.labels[i] && (!i || !row.labels[0].endsWith(`/${row.labels[i]}`))));
		const measured = [...measures.keys()].filter((i) => tops[i] > 0);
		const text = (/** @type {number} */ figure) => figureText(figure < 1000 ? figure : Math.round(figure));
		return tableOf(
			[...named.map((i) => make("th", { class: "text" }, labels[i])), ...(this.hasPids ? [make("th", {}, "PID")] : []), ...measured.map((i) => this.heading(i, i === order))],
			rows.map((row) => [
				...named.map((i) => make("td", { class: "text", title: row.labels[i] }, row.labels[i])),
				...(this.hasPids ? [make("td", { class: "dim" }, String(row.pid || "others"))] : []),
				...measured.map((i) => (i === order ? rankedCell(row.figures[i] / tops[i], text(row.figures[i])) : make("td", {}, text(row.figures[i])))),
			]),
		);
	}

	render() {
		const { ranking, view } = this;
		const sheets = sheetsIn(ranking.sheets, view.chosen);
		const all = view.memo(ranking.name, [], () => this.addUp(sheets));
		this.element.replaceChildren(
			make("h2", {}, `${ranking.title} `, make("span", { class: "span" }, spanText(view, sheets))),
			all.length ? make("div", { class: "scroller" }, this.table(all)) : make("p", { class: "dim" }, sheets.length ? "None." : "None were recorded in this time."),
		);
	}
}

export class FlamePanel {
	/** @param {View} view */
	constructor(view) {
		this.view = view;
		this.graph = new FlameView(view);
		byId("flame").hidden = !view.recorded.flames.length;
		byId("search").addEventListener("input", () => view.set({ search: control("search").value }, true));
		new ResizeObserver(() => this.hasSamples && this.graph.render()).observe(byId("view"));
	}

	get hasSamples() {
		return this.view.selection.total > 0;
	}

	// The functions with most time of their own.
	functionTable() {
		const { view } = this;
		/** @type {Map<number, number>} */
		const periods = new Map();
		for (const { hottest, period } of view.flameSheets) for (const { fn, samples } of hottest) periods.set(fn, (periods.get(fn) || 0) + samples * period);
		const ranked = [...periods].sort((a, b) => b[1] - a[1]).slice(0, MOST_ROWS);
		const rows = ranked.map(([fn, self]) => {
			const button = make("button", { title: view.name(fn) }, swatch(view.fill({ fn, self, total: self, base: 0 })), view.label(fn, 48));
			button.addEventListener("click", () => {
				view.pivotOn(fn);
				byId("view").focus();
			});
			return [make("td", { class: "text" }, button), make("td", { class: "text dim" }, view.profile.objects[fn]), rankedCell(self / ranked[0][1], view.share(self))];
		});
		return tableOf([make("th", { class: "text" }, "Function"), make("th", { class: "text" }, "Object"), make("th", {}, "Own time")], rows);
	}

	// It has every stack, and more views.
	get command() {
		const { recorded, flameSheets } = this.view;
		const { from, to } = joinSheets(flameSheets);
		return `pflame${recorded.archive && ` --archive ${recorded.archive}`} --from ${new Date(from).toISOString()} --to ${new Date(to).toISOString()} -o flame.html`;
	}

	render() {
		const { view } = this;
		/** @type {Element} */ (byId("flame").querySelector(".span")).textContent = spanText(view, view.flameSheets);
		byId("no-samples").hidden = this.hasSamples;
		byId("samples").hidden = !this.hasSamples;
		if (!this.hasSamples) return;
		const { samples, sums, total } = view.selection;
		if (control("search").value !== view.state.search) control("search").value = view.state.search;
		byId("matched").textContent = view.state.search ? `${view.share(periodWith(view.profile, sums, view.matches))} matched` : `${samples.toLocaleString("en")} samples, ${lengthText(total / 1e6)} of CPU time`;
		byId("functions").replaceChildren(this.functionTable());
		byId("command").textContent = this.command;
		this.graph.render();
	}
}
