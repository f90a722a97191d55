// The charts on their one axis of time, with the cursor that crosses them and the drag that zooms.
import { byId, make } from "../../../libcommon/web/dom.js";
import { Chart } from "./chart.js";
import { lengthText } from "./times.js";
import { toneOf } from "./view.js";

const TICK_PX = 64;
const FLAG_PX = 20;
const LEAST_DRAG_PX = 4;
// A spike may be one pixel wide, so the pointer need only come so near.
const SNAP_PX = 3;
// With Shift, an arrow crosses the charts in so many steps.
const LEAPS = 40;

/** @type {(place: number) => string} */
const across = (place) => `${place * 100}%`;

export class Charts {
	/** @param {import("./view.js").View} view */
	constructor(view) {
		this.view = view;
		this.element = byId("charts");
		this.charts = view.recorded.charts.map((data) => new Chart(data, view));
		/** @type {number | null} */
		this.cursor = null;
		// The place at which a drag began.
		/** @type {number | null} */
		this.anchor = null;
		this.drawn = "";
		this.element.append(...this.charts.map((chart) => chart.element));
		this.element.addEventListener("pointerdown", (event) => this.press(event));
		this.element.addEventListener("pointermove", (event) => this.move(event));
		this.element.addEventListener("pointerup", (event) => this.release(event));
		this.element.addEventListener("pointercancel", () => this.endDrag());
		this.element.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.point(null));
	}

	get width() {
		return byId("overlay").clientWidth;
	}

	render() {
		const { view } = this;
		const wanted = JSON.stringify([view.span, view.state.zone, view.state.incident, document.documentElement.dataset.theme, this.width, devicePixelRatio]);
		if (wanted === this.drawn) return;
		this.drawn = wanted;
		const ticks = view.clock.ticks(view.span, Math.max(this.width / TICK_PX, 2));
		byId("range").replaceChildren(view.clock.span(view.span), make("span", { class: "dim" }, ` ${lengthText(view.span.to - view.span.from)}`));
		byId("axis").replaceChildren(...ticks.map(({ time, label }) => make("span", { style: `left:${across(view.place(time))}` }, label)));
		byId("flags").replaceChildren(...this.flags());
		for (const chart of this.charts) chart.layOut();
		for (const chart of this.charts) chart.paint(ticks);
		this.point(this.cursor !== null && this.cursor >= view.columns.first && this.cursor <= view.columns.last ? this.cursor : null);
	}

	// Where they crowd, the chosen one and the earlier ones win. The list has them all.
	flags() {
		const { view, width } = this;
		/** @type {number[]} */
		const taken = [];
		const inView = [...view.recorded.incidents.entries()].filter(([, { from, to }]) => to >= view.span.from && from <= view.span.to);
		return inView.sort(([, a], [, b]) => Number(b === view.incident) - Number(a === view.incident)).flatMap(([index, incident]) => {
			const place = Math.max(view.place(incident.from), 0);
			if (taken.some((other) => Math.abs(other - place) * width < FLAG_PX)) return [];
			const flag = make("button", { class: `number ${toneOf(incident)}`, style: `left:${across(place)}`, title: incident.finding, tabindex: -1 }, String(index + 1));
			flag.addEventListener("click", () => view.showIncident(index));
			taken.push(place);
			return [flag];
		});
	}

	// The middle of what can be seen of a column.
	/** @param {number} column */
	placeOf(column) {
		const { view } = this;
		return (Math.max(view.place(view.edges[column]), 0) + Math.min(view.place(view.edges[column + 1]), 1)) / 2;
	}

	/** @param {number | null} column */
	point(column) {
		const { view } = this;
		this.cursor = column;
		byId("cursor").hidden = column === null;
		for (const chart of this.charts) chart.tell(column);
		if (column === null) {
			byId("moment").textContent = "The figures are the peaks of this range.";
			return;
		}
		const isMerged = this.charts.some(({ shown }) => shown.some(({ levels }) => levels.peaks[column] > levels.means[column]));
		byId("cursor").style.left = across(this.placeOf(column));
		byId("moment").textContent = `${isMerged ? "Peaks of" : "At"} ${view.clock.span({ from: view.edges[column], to: view.edges[column + 1] })}`;
	}

	/** @param {PointerEvent} event */
	placeAt(event) {
		const { left, width } = byId("overlay").getBoundingClientRect();
		return Math.min(Math.max((event.clientX - left) / width, 0), 1);
	}

	/** @param {PointerEvent} event */
	press(event) {
		if (event.button) return;
		this.move(event);
		this.anchor = this.placeAt(event);
		this.element.setPointerCapture(event.pointerId);
	}

	/** @param {PointerEvent} event */
	move(event) {
		const { view } = this;
		const place = this.placeAt(event);
		const [first, usual, last] = [-SNAP_PX, 0, SNAP_PX].map((px) => this.clamp(view.columnAt(view.timeAt(place + px / this.width))));
		const chart = this.charts.find(({ element }) => element.contains(/** @type {Node} */ (event.target)));
		this.point(chart && last - first > 1 ? chart.spikeAmong(first, last, usual) : usual);
		if (this.anchor === null) return;
		byId("drag").hidden = false;
		Object.assign(byId("drag").style, { left: across(Math.min(place, this.anchor)), width: across(Math.abs(place - this.anchor)) });
	}

	// It takes whole columns, so the range begins and ends on samples.
	/** @param {PointerEvent} event */
	release(event) {
		const { anchor, view } = this;
		const place = this.placeAt(event);
		this.endDrag();
		if (anchor === null || Math.abs(place - anchor) * this.width < LEAST_DRAG_PX) return;
		const [first, last] = [Math.min(place, anchor), Math.max(place, anchor)].map((end) => this.clamp(view.columnAt(view.timeAt(end))));
		view.show({ from: view.edges[first], to: view.edges[last + 1] });
	}

	endDrag() {
		this.anchor = null;
		byId("drag").hidden = true;
	}

	/** @param {number} column */
	clamp(column) {
		return Math.min(Math.max(column, this.view.columns.first), this.view.columns.last);
	}

	// The first step goes to an incident's worst interval, or else to the middle.
	/** @param {number} direction @param {boolean} leaps */
	step(direction, leaps) {
		const { view, cursor } = this;
		if (cursor === null) return this.point(this.clamp(view.columnAt(view.incident && view.incident.peak ? view.incident.peak - 1 : view.timeAt(0.5))));
		const far = view.columnAt(view.timeAt(this.placeOf(cursor) + direction / LEAPS));
		this.point(this.clamp(leaps && far !== cursor ? far : cursor + direction));
	}

	// Around the cursor, which stays where it is.
	/** @param {number} factor */
	zoom(factor) {
		const place = this.cursor === null ? 0.5 : this.placeOf(this.cursor);
		this.view.show({ from: this.view.timeAt(place - place * factor), to: this.view.timeAt(place + (1 - place) * factor) });
	}

	/** @param {number} share Of the width. */
	pan(share) {
		this.view.show({ from: this.view.timeAt(share), to: this.view.timeAt(1 + share) });
	}
}
