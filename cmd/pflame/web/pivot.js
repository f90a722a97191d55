// One function as a graph: its callers to the left, its callees to the right.
import { neighbours } from "../../../libcommon/web/calls.js";
import { byId, make } from "../../../libcommon/web/dom.js";
import { shorten } from "../../../libcommon/web/format.js";

/** @typedef {import("../../../libcommon/web/calls.js").Figures} Figures */

const NODE_HEIGHT = 42;
const NODE_PITCH = 50;
const GAP = 110;
const MOST_NEIGHBOURS = 12;

export class PivotView {
	/** @param {import("../../../libcommon/web/state.js").Model} model */
	constructor(model) {
		this.model = model;
		this.keys = "click or Enter pivots \u00b7 arrows move";
		// Callers, the function, and callees.
		/** @type {HTMLElement[][]} */
		this.columns = [];
	}

	/** Without a choice, the hottest of those that the search finds. */
	chosen() {
		const { functions, matches, state } = this.model;
		const found = functions.filter((figures) => matches[figures.fn]);
		if (state.pivot && Number(state.pivot) in this.model.profile.objects) return Number(state.pivot);
		return (found.length ? found : functions).reduce((a, b) => (b.self > a.self ? b : a)).fn;
	}

	/** @param {Figures} figures @param {string} note @param {string} role @param {{x: number, y: number, width: number}} place */
	node(figures, note, role, { x, y, width }) {
		const { model } = this;
		const name = model.name(figures.fn);
		const object = model.profile.objects[figures.fn];
		const node = make(
			"g",
			{ class: `node ${role}${model.matches[figures.fn] ? " match" : ""}`, tabindex: 0, role: "button", transform: `translate(${x} ${y})` },
			make("title", {}, name),
			make("rect", { width, height: NODE_HEIGHT, rx: 5, fill: model.fill(figures) }),
			make("text", { class: "label", x: 8, y: 17 }, model.label(figures.fn, Math.floor((width - 14) / 7.3))),
			make("text", { class: "note", x: 8, y: 34 }, shorten(object ? `${note} \u00b7 ${object}` : note, Math.floor((width - 14) / 6.6))),
		);
		node.addEventListener("click", () => model.pivotOn(figures.fn));
		for (const type of ["mouseenter", "focus"]) node.addEventListener(type, () => (byId("details").textContent = model.describe(figures)));
		return node;
	}

	render() {
		const { model } = this;
		const main = byId("view");
		const fn = this.chosen();
		const figuresOf = new Map(model.functions.map((figures) => [figures.fn, figures]));
		const own = figuresOf.get(fn) || { fn, self: 0, total: 0, base: 0 };
		const { callers, callees } = neighbours(model.profile, model.selection.sums, fn);
		const width = Math.max(Math.min((main.clientWidth - 40 - 2 * GAP) / 3, 480), 150);
		const height = Math.max(Math.min(Math.max(callers.length, callees.length), MOST_NEIGHBOURS + 1), 2) * NODE_PITCH + 30;
		const middle = (height + 30 - NODE_PITCH) / 2;
		const svg = make("svg", { width: 3 * width + 2 * GAP + 4, height });
		const centre = this.node(own, `${model.share(own.total)}, self ${model.share(own.self)}`, "itself", { x: 2 + width + GAP, y: middle, width });

		const side = (/** @type {Figures[]} */ all, /** @type {string} */ role) => {
			const x = role === "caller" ? 2 : 2 + 2 * (width + GAP);
			const top = middle - ((Math.min(all.length, MOST_NEIGHBOURS + 1) - 1) * NODE_PITCH) / 2;
			const [near, far] = role === "caller" ? [x + width, x + width + GAP] : [x, x - GAP];
			svg.append(make("text", { x, y: 16 }, all.length ? (role === "caller" ? "Called by" : "Calls") : `No ${role}s`));
			if (all.length > MOST_NEIGHBOURS) svg.append(make("text", { x, y: top + MOST_NEIGHBOURS * NODE_PITCH + 14 }, `and ${all.length - MOST_NEIGHBOURS} more, of ${model.share(all[MOST_NEIGHBOURS].total)} or less each`));
			return all.slice(0, MOST_NEIGHBOURS).map((edge, index) => {
				const y = top + index * NODE_PITCH;
				const [from, to, bend] = [y + NODE_HEIGHT / 2, middle + NODE_HEIGHT / 2, (near + far) / 2];
				svg.append(make("path", { d: `M${near} ${from}C${bend} ${from} ${bend} ${to} ${far} ${to}`, "stroke-width": 1 + (edge.total / own.total) * 24 }));
				return this.node(figuresOf.get(edge.fn) || edge, `${model.share(edge.total)} this way`, role, { x, y, width });
			});
		};

		const focused = main.contains(document.activeElement);
		this.columns = [side(callers, "caller"), [centre], side(callees, "callee")];
		svg.append(...this.columns.flat());
		main.replaceChildren(svg);
		if (focused) centre.focus();
	}

	/** @param {string} key */
	takeKey(key) {
		const active = /** @type {HTMLElement} */ (document.activeElement);
		const found = this.columns.findIndex((nodes) => nodes.includes(active));
		const column = found < 0 ? 1 : found;
		const row = this.columns[column].indexOf(active);
		/** @type {Record<string, number[]>} */
		const moves = { ArrowLeft: [column - 1, 0], ArrowRight: [column + 1, 0], ArrowUp: [column, row - 1], ArrowDown: [column, row + 1] };
		if (key === "Enter" && found >= 0) active.dispatchEvent(new Event("click"));
		if (!(key in moves)) return key === "Enter";
		const next = (this.columns[moves[key][0]] || [])[moves[key][1]];
		if (next) next.focus();
		return true;
	}
}
