// One chart. A pixel shows the highest peak of all the columns that touch it, so no spike is lost.
import { make, swatch } from "../../../libcommon/web/dom.js";
import { figureText, scaleText } from "./times.js";
import { toneOf } from "./view.js";

/**
 * @typedef {import("./history.js").Series} Series
 * @typedef {import("./history.js").Trace} Trace
 * @typedef {{means: Float64Array, peaks: Float64Array}} Levels For each column, or for each pixel.
 */

// Okabe and Ito's, which stay apart for readers with the common kinds of colour blindness.
const COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const APART_COLOR = "#8c8c8c";
const GRAPH_HEIGHT = 84;
// A top chart has those with the greatest totals, then those of the rest with the highest peaks.
const TOP_BY_TOTAL = 6;
const TOP_BY_PEAK = 4;

// The least round number that is not below the peak.
/** @param {number} peak */
function roundScale(peak) {
	const decade = 10 ** Math.floor(Math.log10(Math.max(peak, 0.01)));
	return ([1, 2, 3, 4, 6, 8].find((step) => step * decade >= peak) || 10) * decade;
}

/** @type {(values: Float64Array) => number} */
const highest = (values) => values.reduce((most, value) => (value > most || Number.isNaN(most) ? value : most), NaN);

export class Chart {
	/** @param {import("./history.js").ChartData} data @param {import("./view.js").View} view */
	constructor(data, view) {
		this.data = data;
		this.view = view;
		this.hasRows = data.kind === "heat" || data.kind === "top";
		this.canvas = /** @type {HTMLCanvasElement} */ (make("canvas", { role: "img", "aria-label": data.title }));
		this.legend = make("div", { class: "legend" });
		this.names = make("div", { class: this.hasRows ? "names" : "names scale" });
		this.figures = make("div", { class: "figures" });
		this.plot = make("div", { class: "plot" }, this.names, this.canvas, this.figures);
		this.element = make("figure", { id: `chart-${data.name}` }, make("h3", {}, data.title, make("span", { class: "dim" }, ` (${data.unit})`)), this.legend, this.plot);
		/** @type {{series: Series, levels: Levels, peak: number, color: string, figure: HTMLElement}[]} */
		this.shown = [];
		this.scale = 1;
	}

	// In a top chart, a series is at zero wherever it was not among the highest.
	/** @param {Trace} trace @returns {Levels} */
	levelsOf({ columns, means, peaks }) {
		const blank = new Float64Array(this.view.edges.length - 1).fill(NaN);
		if (this.data.kind === "top") for (const column of this.data.covered.columns) blank[column] = 0;
		const levels = { means: blank, peaks: blank.slice() };
		columns.forEach((column, i) => {
			if (levels.peaks[column] > peaks[i]) return;
			levels.means[column] = means[i];
			levels.peaks[column] = peaks[i];
		});
		return levels;
	}

	topSeries() {
		const { edges, columns: { first, last } } = this.view;
		const scores = this.data.series.map((series) => {
			const score = { series, total: 0, peak: 0 };
			series.columns.forEach((column, i) => {
				if (column < first || column > last) return;
				score.total += series.means[i] * (edges[column + 1] - edges[column]);
				score.peak = Math.max(score.peak, series.peaks[i]);
			});
			return score;
		});
		const ranked = scores.filter(({ peak }) => peak > 0).sort((a, b) => b.total - a.total);
		const spiky = ranked.splice(TOP_BY_TOTAL).sort((a, b) => b.peak - a.peak);
		return [...ranked, ...spiky.slice(0, TOP_BY_PEAK)].map(({ series }) => series);
	}

	chooseSeries() {
		const { kind, series, fullScale } = this.data;
		const { first, last } = this.view.columns;
		const chosen = kind === "top" ? this.topSeries() : kind === "heat" ? [...series].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })) : series;
		this.shown = chosen.map((each, i) => {
			const levels = this.levelsOf(each);
			return { series: each, levels, peak: highest(levels.peaks.subarray(first, last + 1)), color: each.apart ? APART_COLOR : COLORS[i % COLORS.length], figure: make(this.hasRows ? "div" : "b", {}) };
		});
		const peak = Math.max(0, ...this.shown.map((each) => each.peak || 0));
		this.scale = fullScale || (this.hasRows ? peak : roundScale(peak));
	}

	get rowHeight() {
		return this.data.kind === "top" ? 18 : this.shown.length > 16 ? 10 : 13;
	}

	// All but the canvas. The charts are laid out together, before any is painted.
	layOut() {
		this.chooseSeries();
		this.canvas.style.height = `${this.hasRows ? Math.max(this.shown.length, 1) * this.rowHeight : GRAPH_HEIGHT}px`;
		if (!this.hasRows) {
			this.legend.replaceChildren(...this.shown.map(({ series, color, figure }) => make("span", { class: "series" }, swatch(color), make("span", { class: "label" }, series.name), figure)));
			// With room for any figure, the legend does not wrap anew as the cursor moves.
			for (const { figure, peak } of this.shown) figure.style.minWidth = `${figureText(Math.floor(peak)).length + 3}ch`;
			this.names.replaceChildren(...[1, 0.5, 0].map((share) => make("div", {}, scaleText(this.scale * share))));
			return;
		}
		this.plot.style.setProperty("--row", `${this.rowHeight}px`);
		this.plot.classList.toggle("crowded", this.rowHeight < 12);
		// Of a long path, the end says most.
		const brief = (/** @type {string} */ name) => (name.length > 16 && name.startsWith("/") ? name.slice(name.lastIndexOf("/") + 1) : name);
		this.names.replaceChildren(...this.shown.map(({ series }) => make("div", { class: "label", title: series.name }, brief(series.name))));
		if (!this.shown.length) this.names.append(make("div", { class: "dim" }, "none"));
		this.figures.replaceChildren(...this.shown.map(({ figure }) => figure));
	}

	// The figures of a column, or without one the peaks of all that is shown.
	/** @param {number | null} column */
	tell(column) {
		for (const { levels, peak, figure } of this.shown) figure.textContent = figureText(column === null ? peak : levels.peaks[column]);
	}

	// The column among these in which a series stands furthest above its level in `usual`.
	/** @param {number} first @param {number} last @param {number} usual */
	spikeAmong(first, last, usual) {
		let best = { column: usual, rise: this.scale / 10 };
		for (const { levels } of this.shown) {
			for (let column = first; column <= last; column++) {
				const rise = levels.peaks[column] - levels.peaks[usual];
				if (rise > best.rise) best = { column, rise };
			}
		}
		return best.column;
	}

	/** @param {Levels} levels @param {number} width @returns {Levels} */
	toPixels({ means, peaks }, width) {
		const { edges, columns, span } = this.view;
		const perTime = width / (span.to - span.from);
		const pixels = { means: new Float64Array(width), peaks: new Float64Array(width).fill(NaN) };
		const weights = new Float64Array(width);
		for (let column = columns.first; column <= columns.last; column++) {
			const [left, right] = [(edges[column] - span.from) * perTime, (edges[column + 1] - span.from) * perTime];
			for (let x = Math.max(Math.floor(left), 0); x < Math.min(right, width) && !Number.isNaN(peaks[column]); x++) {
				const weight = Math.min(right, x + 1) - Math.max(left, x);
				pixels.means[x] += means[column] * weight;
				weights[x] += weight;
				if (!(pixels.peaks[x] > peaks[column])) pixels.peaks[x] = peaks[column];
			}
		}
		return { means: pixels.means.map((area, x) => area / weights[x]), peaks: pixels.peaks };
	}

	/** @param {{time: number}[]} ticks */
	paint(ticks) {
		const { canvas } = this;
		const [width, height] = [canvas.clientWidth, canvas.clientHeight];
		canvas.width = width * devicePixelRatio;
		canvas.height = height * devicePixelRatio;
		const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.fillStyle = "#8883";
		for (const { time } of ticks) pen.fillRect(Math.round(this.view.place(time) * width), 0, 1, height);
		for (const share of this.hasRows ? [] : [0, 0.5, 1]) pen.fillRect(0, Math.round(share * (height - 1)), width, 1);
		this.paintMarks(pen, width, height);
		const pixels = this.shown.map(({ levels }) => this.toPixels(levels, width));
		if (this.hasRows) pixels.forEach(({ peaks }, row) => this.paintRow(pen, peaks, row));
		else this.paintGraph(pen, pixels, height);
	}

	/** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
	paintMarks(pen, width, height) {
		const style = getComputedStyle(this.canvas);
		for (const incident of this.view.recorded.incidents) {
			const [left, right] = [incident.from, incident.to].map((time) => Math.round(this.view.place(time) * width));
			// One that fills the chart would mark nothing, and only tint it.
			if (right < 0 || left > width || (left < 0 && right > width)) continue;
			const [x, across] = [Math.max(left, 0), Math.max(Math.min(right, width) - Math.max(left, 0), 1)];
			pen.fillStyle = style.getPropertyValue(`--${toneOf(incident)}`);
			pen.globalAlpha = incident.from === incident.to ? 0.8 : across < 3 ? 0.25 : 0.12;
			pen.fillRect(x, 0, across, height);
		}
		pen.globalAlpha = 1;
	}

	/** @param {CanvasRenderingContext2D} pen @param {Float64Array} peaks @param {number} row */
	paintRow(pen, peaks, row) {
		const room = this.rowHeight - (this.data.kind === "top" ? 2 : 1);
		const bottom = row * this.rowHeight + room;
		pen.fillStyle = this.data.kind === "top" ? getComputedStyle(this.canvas).getPropertyValue("--accent") : COLORS[1];
		peaks.forEach((peak, x) => {
			if (Number.isNaN(peak)) return;
			const share = Math.min(peak / this.scale, 1);
			const height = this.data.kind === "top" ? Math.max(share * room, 1) : room;
			pen.globalAlpha = this.data.kind === "heat" ? 0.05 + 0.95 * share ** 1.5 : peak ? 0.45 + 0.55 * share : 0.12;
			pen.fillRect(x, bottom - height, 1, height);
		});
	}

	/** @param {CanvasRenderingContext2D} pen @param {Levels[]} pixels @param {number} height */
	paintGraph(pen, pixels, height) {
		const isStack = this.data.kind === "stack";
		const yOf = (/** @type {number} */ figure) => 1 + (height - 2) * (1 - Math.min(figure / this.scale, 1));
		const piled = new Float64Array(this.canvas.clientWidth);
		this.shown.forEach(({ series, color }, i) => {
			pen.fillStyle = color;
			if (!isStack || series.apart) return;
			pixels[i].means.forEach((mean, x) => {
				const floor = yOf(piled[x]);
				if (mean > 0) pen.fillRect(x, floor, 1, yOf((piled[x] += mean)) - floor);
			});
		});
		pen.lineWidth = 1.3;
		pen.lineJoin = "round";
		// The first is drawn last, so that it lies on top.
		for (const [i, { series, color }] of [...this.shown.entries()].reverse()) {
			if (isStack && !series.apart) continue;
			pen.strokeStyle = color;
			pen.setLineDash(series.apart && !isStack ? [4, 3] : []);
			pen.beginPath();
			pixels[i].peaks.forEach((peak, x, peaks) => {
				if (Number.isNaN(peak)) return;
				if (!x || Number.isNaN(peaks[x - 1])) pen.moveTo(x, yOf(peak));
				pen.lineTo(x, yOf(peak));
				pen.lineTo(x + 1, yOf(peak));
			});
			pen.stroke();
		}
	}
}
