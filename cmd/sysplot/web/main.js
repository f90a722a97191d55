// The parts of the page, and the keys and buttons that work them.
import { unpack } from "../../../libcommon/web/data.js";
import { byId, control, make } from "../../../libcommon/web/dom.js";
import { Charts } from "./charts.js";
import { readHistory } from "./history.js";
import { IncidentList } from "./incidents.js";
import { FlamePanel, TopTable } from "./tops.js";
import { View } from "./view.js";

/** @typedef {{view: View, charts: Charts, list: IncidentList, flame: FlamePanel}} Parts */

/** @type {(parts: Parts) => {key: string, button?: string, act: (event: {shiftKey: boolean}) => void}[]} */
const actionsOf = ({ view, charts, list }) => [
	{ key: "n", act: () => list.step(1) },
	{ key: "p", act: () => list.step(-1) },
	{ key: "ArrowLeft", act: (event) => charts.step(-1, event.shiftKey) },
	{ key: "ArrowRight", act: (event) => charts.step(1, event.shiftKey) },
	{ key: "+", button: "closer", act: () => charts.zoom(0.5) },
	{ key: "=", act: () => charts.zoom(0.5) },
	{ key: "-", button: "wider", act: () => charts.zoom(2) },
	{ key: "[", button: "earlier", act: () => charts.pan(-0.5) },
	{ key: "]", button: "later", act: () => charts.pan(0.5) },
	{ key: "0", button: "whole", act: () => view.show(view.whole) },
	{ key: "Escape", act: () => (view.state.search ? view.set({ search: "" }) : view.state.zoom ? view.set({ zoom: "" }) : view.show(view.whole)) },
	{ key: "f", act: () => byId("view").focus() },
	{ key: "/", act: () => control("search").select() },
	{ key: "u", button: "zone", act: () => view.set({ zone: view.state.zone ? "" : "utc" }, true) },
	{ key: "t", button: "theme", act: () => view.flipTheme() },
];

// The search field, the flame graph and the list have first call on a key while they have the focus.
/** @type {(parts: Parts, event: KeyboardEvent) => boolean} */
function offerKey({ flame, list }, { key, target }) {
	if (target === byId("search") && (key === "Enter" || key === "Escape")) byId("view").focus();
	if (target === byId("view")) return flame.graph.takeKey(key);
	if (!byId("incidents").contains(/** @type {Node} */ (target)) || (key !== "ArrowUp" && key !== "ArrowDown")) return false;
	list.step(key === "ArrowUp" ? -1 : 1);
	return true;
}

/** @param {Parts} parts */
function listen(parts) {
	const actions = actionsOf(parts);
	for (const { button, act } of actions) if (button) byId(button).addEventListener("click", act);
	byId("to-tops").addEventListener("click", () => byId("tops").scrollIntoView());
	addEventListener("keydown", (event) => {
		const action = actions.find(({ key }) => key === event.key);
		if (event.ctrlKey || event.altKey || event.metaKey) return;
		if (!offerKey(parts, event)) {
			if (!action || (event.target === byId("search") && event.key !== "Escape")) return;
			action.act(event);
		}
		event.preventDefault();
	});
}

/** @param {import("./history.js").Recorded} recorded */
function start(recorded) {
	const view = new View(recorded, render);
	const parts = { view, charts: new Charts(view), list: new IncidentList(view), flame: new FlamePanel(view) };
	const tables = recorded.rankings.map((ranking) => new TopTable(ranking, view));

	function render() {
		view.showTheme();
		byId("summary").textContent = `${view.clock.span(view.whole)} \u00b7 Linux ${recorded.release} ${recorded.machine}`;
		byId("zone").textContent = `Times in ${view.clock.describe()}`;
		for (const part of [parts.list, parts.charts, ...tables, parts.flame]) part.render();
	}

	byId("title").textContent = document.title;
	for (const { element, ranking } of tables) byId(ranking.name === "processes" ? "tables-before" : "tables-after").append(element);
	byId("remarks").append(...[...recorded.remarks, ...recorded.warnings.map((warning) => `Warning: ${warning}`)].map((remark) => make("li", {}, remark)));
	/** @type {HTMLElement} */ (document.querySelector("main")).hidden = false;
	listen(parts);
	view.follow();
	new ResizeObserver(() => parts.charts.render()).observe(byId("axis"));
	document.body.dataset.ready = "yes";
}

unpack(String(byId("data").textContent)).then(readHistory).then(start);
