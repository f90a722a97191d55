// The flame graph, on a canvas as large as the window. Only boxes that can be seen are visited.
import { ROOT } from "./calls.js";
import { byId, make } from "./dom.js";
import { MONOSPACE } from "./format.js";
import { pathFrom } from "./state.js";

/**
 * @typedef {import("./calls.js").Call} Call
 * @typedef {{call: Call, x: number, width: number}} Box
 */

const ROW = 18;
const EDGE = 12;
const LEAST_PX = 0.5;

export class FlameView {
	/** @param {import("./state.js").Model} model */
	constructor(model) {
		this.model = model;
		this.keys = "click or Enter zooms \u00b7 arrows move \u00b7 double click or p pivots \u00b7 Esc resets";
		this.main = byId("view");
		this.canvas = /** @type {HTMLCanvasElement} */ (make("canvas", { role: "img", "aria-label": "Flame graph; the trees have the same figures" }));
		this.scroller = make("div", {}, this.canvas);
		// By depth.
		/** @type {Box[][]} */
		this.rows = [];
		/** @type {Call | null} */
		this.cursor = null;
		/** @type {Call | null} */
		this.clicked = null;
		this.height = 0;
		this.main.addEventListener("scroll", () => this.scroller.isConnected && this.paint());
		this.canvas.addEventListener("mousemove", (event) => this.point(this.callAt(event)));
		this.canvas.addEventListener("mouseleave", () => this.point(null));
		this.canvas.addEventListener("click", (event) => event.detail < 2 && this.zoom((this.clicked = this.callAt(event))));
		this.canvas.addEventListener("dblclick", () => this.clicked && model.pivotOn(this.clicked.fn));
	}

	/** @param {number} width */
	layOut(width) {
		const tree = this.model.flameTree;
		const zoomed = tree.follow(pathFrom(this.model.state.zoom));
		const scale = width / zoomed.total;
		this.rows = [];
		for (let call = /** @type {Call | null} */ (zoomed); call; call = call.parent) this.rows.push([{ call, x: EDGE, width }]);
		for (let row = this.rows.reverse()[zoomed.depth]; ; this.rows.push(row)) {
			/** @type {Box[]} */
			const next = [];
			for (let { call, x } of row) {
				for (const child of tree.children(call)) {
					if (child.total * scale >= LEAST_PX) next.push({ call: child, x, width: child.total * scale });
					x += child.total * scale;
				}
			}
			if (!(row = next).length) break;
		}
		return zoomed;
	}

	// Within the scrolled area.
	/** @param {number} depth */
	top(depth) {
		return this.model.state.icicle ? depth * ROW + 2 : this.height - (depth + 1) * ROW - 2;
	}

	render() {
		const { main, model } = this;
		const fresh = !this.scroller.isConnected || this.icicle !== model.state.icicle;
		const fromRoot = fresh ? 0 : model.state.icicle ? main.scrollTop : this.height - main.clientHeight - main.scrollTop;
		if (fresh) main.replaceChildren(this.scroller);
		// Its scroll bar takes from the width.
		for (let width = 0, tries = 0; width !== main.clientWidth && tries < 2; tries++) {
			this.zoomed = this.layOut((width = main.clientWidth) - 2 * EDGE);
			this.height = Math.max(this.rows.length * ROW + 4, main.clientHeight);
			this.scroller.style.height = `${this.height}px`;
			this.canvas.style.width = `${width}px`;
			this.canvas.style.height = `${main.clientHeight}px`;
		}
		this.icicle = model.state.icicle;
		main.scrollTop = this.icicle ? fromRoot : this.height - main.clientHeight - fromRoot;
		if (this.zoomed) this.reveal(this.zoomed);
		this.point(this.rows.some((row) => row.some((box) => box.call === this.cursor)) ? this.cursor : null, true);
	}

	/** @param {Call} call */
	reveal(call) {
		const top = this.top(call.depth);
		this.main.scrollTop = Math.min(Math.max(this.main.scrollTop, top + 2 * ROW - this.main.clientHeight), top - ROW);
	}

	paint() {
		const { canvas, main, model } = this;
		const matches = model.matches;
		canvas.width = main.clientWidth * devicePixelRatio;
		canvas.height = main.clientHeight * devicePixelRatio;
		const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.font = `11px ${MONOSPACE}`;
		pen.strokeStyle = getComputedStyle(main).color;
		pen.lineWidth = 2;
		const cell = pen.measureText("m").width;
		const [scrolled, visible] = [main.scrollTop, main.clientHeight];
		this.rows.forEach((row, depth) => {
			const y = this.top(depth) - scrolled;
			if (y < -ROW || y > visible) return;
			for (const { call, x, width } of row) {
				pen.globalAlpha = this.zoomed && depth < this.zoomed.depth ? 0.6 : 1;
				pen.fillStyle = matches[call.fn] ? "#f05ce8" : model.fill(call);
				pen.fillRect(x, y, width - Math.min(width / 8, 1), ROW - 1);
				pen.globalAlpha = 1;
				pen.fillStyle = "#111";
				if (width > 3 * cell + 6) pen.fillText(model.label(call.fn, Math.floor((width - 6) / cell)), x + 3, y + 12.5, width - 5);
				if (call === this.cursor) pen.strokeRect(x, y, width, ROW - 1);
			}
		});
	}

	/** @param {MouseEvent} event */
	callAt(event) {
		const y = event.offsetY + this.main.scrollTop;
		const row = this.rows[Math.floor((this.model.state.icicle ? y - 2 : this.height - 2 - y) / ROW)] || [];
		const box = row.find(({ x, width }) => event.offsetX >= x && event.offsetX < x + width);
		return box ? box.call : null;
	}

	/** @param {Call | null} call @param {boolean} [anyway] */
	point(call, anyway) {
		if (call === this.cursor && !anyway) return;
		this.cursor = call;
		this.canvas.title = byId("details").textContent = call ? this.model.describe(call) : "";
		this.paint();
	}

	/** @param {Call | null} call */
	zoom(call) {
		if (call && call !== this.zoomed) this.model.set({ zoom: call.path().join(".") });
	}

	chosen() {
		const call = this.cursor || this.zoomed;
		return call ? call.fn : ROOT;
	}

	/** @param {string} key */
	takeKey(key) {
		const from = this.cursor || this.zoomed || this.rows[0][0].call;
		const row = this.rows[from.depth].map((box) => box.call);
		const children = (this.rows[from.depth + 1] || []).map((box) => box.call).filter((call) => call.parent === from);
		const widest = children.sort((a, b) => b.total - a.total)[0];
		const [up, down] = this.model.state.icicle ? [from.parent, widest] : [widest, from.parent];
		/** @type {Record<string, Call | null>} */
		const moves = { ArrowUp: up, ArrowDown: down, ArrowLeft: row[row.indexOf(from) - 1], ArrowRight: row[row.indexOf(from) + 1] };
		if (key === "Enter") this.zoom(from);
		if (!(key in moves)) return key === "Enter";
		this.reveal(moves[key] || from);
		this.point(moves[key] || from, true);
		return true;
	}
}
