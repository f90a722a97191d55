// The list of functions, and the two trees.
import { ROOT } from "../../../libcommon/web/calls.js";
import { byId, make, swatch } from "../../../libcommon/web/dom.js";
import { pathFrom } from "../../../libcommon/web/state.js";

/**
 * @typedef {import("../../../libcommon/web/calls.js").Call} Call
 * @typedef {import("../../../libcommon/web/calls.js").Figures} Figures
 * @typedef {import("../../../libcommon/web/state.js").Model} Model
 * @typedef {{key: string, heading: string, text: (figures: Figures) => string, value: (figures: Figures) => number | string}} Column
 */

const PAGE_ROWS = 300;
const MAX_INDENT = 40;
/** At first, a tree is open along the paths of this share. */
const OPEN_SHARE = 0.1;

/** @type {(model: Model) => Column[]} */
function columnsOf(model) {
	const object = (/** @type {Figures} */ figures) => model.profile.objects[figures.fn];
	const change = (/** @type {Figures} */ figures) => {
		const size = model.isAbsolute ? figures.total - figures.base : model.change(figures);
		return `${size > 0 ? "+" : size < 0 ? "-" : ""}${model.isAbsolute ? model.amount(Math.abs(size)) : Math.abs(size).toFixed(2)}`;
	};
	/** @type {Column[]} */
	const columns = [
		{ key: "self", heading: "Self", text: (figures) => model.share(figures.self), value: (figures) => figures.self },
		{ key: "total", heading: "Total", text: (figures) => model.share(figures.total), value: (figures) => figures.total },
		{ key: "amount", heading: "In all", text: (figures) => model.amount(figures.total), value: (figures) => figures.total },
		{ key: "change", heading: "Change", text: change, value: (figures) => model.change(figures) },
		{ key: "name", heading: "Function", text: (figures) => model.name(figures.fn), value: (figures) => model.name(figures.fn) },
		{ key: "object", heading: "Object", text: object, value: object },
	];
	return columns.filter((column) => column.key !== "change" || model.selection.base);
}

class TableView {
	/** @param {Model} model */
	constructor(model) {
		this.model = model;
		this.body = make("tbody", {});
		/** @type {Figures[]} */
		this.shown = [];
		this.limit = PAGE_ROWS;
		this.at = -1;
	}

	/** @param {Column[]} columns @param {Figures} figures @param {number} index */
	row(columns, figures, index) {
		const { model } = this;
		const cells = columns.map(({ key, text, value }) => {
			if (key === "name") return make("td", { class: key, title: text(figures) }, swatch(model.fill(figures)), text(figures));
			const bar = key === "self" || key === "total";
			return make("td", bar ? { class: `share ${key}`, style: `--share:${model.share(Number(value(figures)))}` } : { class: key }, text(figures));
		});
		const row = make("tr", { tabindex: -1, class: model.matches[figures.fn] ? "match" : "" }, ...cells);
		row.addEventListener("focus", () => {
			this.at = index;
			byId("details").textContent = model.describe(figures);
		});
		return row;
	}

	/** @param {HTMLElement[]} headings @param {HTMLElement[]} rows @param {number} more @param {() => void} again */
	show(headings, rows, more, again) {
		const main = byId("view");
		const [scrolled, focused] = [this.body.isConnected ? main.scrollTop : 0, this.body.contains(document.activeElement)];
		const button = make("button", {}, `Show more of the other ${more}`);
		button.addEventListener("click", () => {
			this.limit *= 4;
			again();
		});
		this.body = make("tbody", {}, ...rows);
		main.replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, ...headings)), this.body), more > 0 ? make("p", {}, button) : rows.length ? "" : make("p", {}, "No function matches."));
		main.scrollTop = scrolled;
		if (focused) this.focus(this.at);
	}

	/** @param {number} index */
	focus(index) {
		const row = /** @type {HTMLElement | undefined} */ (this.body.children[Math.min(Math.max(index, 0), this.shown.length - 1)]);
		if (row) row.focus();
	}

	chosen() {
		return this.shown[this.at] ? this.shown[this.at].fn : ROOT;
	}

	/** @param {string} key */
	takeKey(key) {
		/** @type {Record<string, number>} */
		const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, Home: -Infinity, End: Infinity };
		if (key in steps) this.focus(this.at + steps[key]);
		if (key === "Enter") this.model.pivotOn(this.chosen());
		return key in steps || key === "Enter";
	}
}

export class ListView extends TableView {
	get keys() {
		return "a heading sorts \u00b7 click or Enter pivots";
	}

	render() {
		const { model } = this;
		const columns = columnsOf(model);
		const flipped = model.state.sort.startsWith("-");
		const order = columns.find((column) => column.key === model.state.sort.replace("-", "")) || columns[0];
		const rising = (order.key === "name" || order.key === "object") !== flipped;
		const all = model.functions.filter((figures) => !model.state.search || model.matches[figures.fn]);
		all.sort((a, b) => (order.value(a) < order.value(b) ? -1 : Number(order.value(a) > order.value(b))) * (rising ? 1 : -1));
		this.shown = all.slice(0, this.limit);
		const headings = columns.map((column) => {
			const button = make("button", {}, column.heading);
			button.addEventListener("click", () => model.set({ sort: column === order && !flipped ? `-${column.key}` : column.key }));
			return make("th", { class: column.key, "aria-sort": column !== order ? "none" : rising ? "ascending" : "descending" }, button);
		});
		const rows = this.shown.map((figures, index) => {
			const row = this.row(columns, figures, index);
			row.addEventListener("click", () => model.pivotOn(figures.fn));
			return row;
		});
		this.show(headings, rows, all.length - rows.length, () => this.render());
	}
}

/** The URL has the paths of the calls that were opened or closed by hand. */
export class TreeView extends TableView {
	get keys() {
		return "click or \u2190 \u2192 opens and closes \u00b7 double click or Enter pivots";
	}

	get toggled() {
		return this.model.state.open.split("_").filter(Boolean);
	}

	/** @param {Call} call */
	toggle(call) {
		const path = call.path().join(".");
		const others = this.toggled.filter((each) => each !== path);
		this.model.set({ open: (others.length < this.toggled.length ? others : [...others, path]).join("_") }, true);
	}

	// Top down, a search opens the way to what it finds.
	/** @returns {Set<Call>} */
	get waysToMatches() {
		const { model } = this;
		return model.memo("ways", ["event", "thread", "view", "search"], () => {
			const ways = new Set();
			const pending = model.state.search && model.state.view === "top-down" ? [model.tableTree.root] : [];
			for (const call of pending) {
				if (!model.matches[call.fn]) for (const child of model.tableTree.children(call)) pending.push(child);
				else for (let above = call.parent; above && !ways.has(above); above = above.parent) ways.add(above);
			}
			return ways;
		});
	}

	render() {
		const { model } = this;
		const tree = model.tableTree;
		const columns = columnsOf(model);
		const toggled = new Set(this.toggled.map((path) => tree.follow(pathFrom(path))));
		const ways = this.waysToMatches;
		const isOpen = (/** @type {Call} */ call) =>
			toggled.has(call) !== (ways.size ? ways.has(call) : !tree.shape.reverse && call.total >= OPEN_SHARE * tree.root.total);
		const below = (/** @type {Call} */ call, /** @type {number} */ indent) =>
			[...tree.children(call)].sort((a, b) => a.total - b.total).map((child, _, all) => ({ call: child, indent: indent + Number(all.length > 1) }));
		const pending = below(tree.root, 0).map(({ call }) => ({ call, indent: 0 }));
		const rows = [];
		this.shown.length = 0;
		for (let next; rows.length < this.limit && (next = pending.pop()); ) {
			const { call, indent } = next;
			const row = this.row(columns, call, this.shown.push(call) - 1);
			const children = tree.children(call).length;
			// An only child stays under its parent, so long chains do not drift off the page.
			row.children[columns.length - 2].prepend(make("span", { class: "twist", style: `margin-left:${Math.min(indent, MAX_INDENT) * 14}px` }));
			row.setAttribute("aria-level", String(call.depth));
			if (children) row.setAttribute("aria-expanded", String(isOpen(call)));
			row.addEventListener("click", (event) => (event.detail > 1 ? model.pivotOn(call.fn) : children && this.toggle(call)));
			rows.push(row);
			if (isOpen(call)) for (const child of below(call, indent)) pending.push(child);
		}
		this.show(columns.map((column) => make("th", { class: column.key }, column.heading)), rows, pending.length, () => this.render());
	}

	/** @param {string} key */
	takeKey(key) {
		const call = /** @type {Call | undefined} */ (this.shown[this.at]);
		if (!call || (key !== "ArrowLeft" && key !== "ArrowRight")) return super.takeKey(key);
		const open = this.body.children[this.at].getAttribute("aria-expanded");
		if (open === (key === "ArrowLeft" ? "true" : "false")) this.toggle(call);
		else if (key === "ArrowRight") this.focus(this.at + 1);
		else if (call.depth > 1) this.focus(this.shown.indexOf(/** @type {Call} */ (call.parent)));
		return true;
	}
}
