// The controls around the views.
import { periodWith } from "../../../libcommon/web/calls.js";
import { unpack } from "../../../libcommon/web/data.js";
import { byId, control, make, swatch } from "../../../libcommon/web/dom.js";
import { FlameView } from "../../../libcommon/web/flame.js";
import { GONE_FILL, changeColor, hex } from "../../../libcommon/web/format.js";
import { PivotView } from "./pivot.js";
import { Model } from "../../../libcommon/web/state.js";
import { ListView, TreeView } from "./tables.js";

const MOST_KEYS = 12;
const MOST_THREADS = 500;

// Each name of threads, and then its threads; the busiest first.
/** @param {Model} model */
function threadOptions(model) {
	const { names, sums, threads } = model.profile;
	const event = model.event;
	/** @type {Map<string, {period: number, comm: string}>} */
	const choices = new Map();
	for (const sum of sums.filter((each) => !each.base && each.event === event && threads[each.thread].comm)) {
		const comm = threads[sum.thread].comm;
		for (const name of new Set([comm, names[model.roots.apart[sum.thread]]])) {
			const choice = choices.get(name) || { period: 0, comm };
			choice.period += sum.period;
			choices.set(name, choice);
		}
	}
	const periodOf = (/** @type {string} */ name) => (choices.get(name) || { period: 0 }).period;
	const busiest = [...choices].sort((a, b) => b[1].period - a[1].period).slice(0, MOST_THREADS);
	busiest.sort(([, a], [, b]) => periodOf(b.comm) - periodOf(a.comm) || a.comm.localeCompare(b.comm));
	return [make("option", { value: "" }, "All threads"), ...busiest.map(([name, { comm }]) => make("option", { value: name }, name === comm ? name : `\u2003${name}`))];
}

/** @param {Model} model */
function legendKeys(model) {
	if (model.showsChange) {
		const most = model.mostChange.toFixed(2);
		const labels = model.isAbsolute ? ["shrank", "the same", "grew"] : ["share shrank", "the same", "share grew"];
		const keys = [1, 0, -1].map((change) => make("span", {}, swatch(changeColor(change)), labels[change + 1]));
		return [...keys, make("span", {}, swatch(GONE_FILL), "gone"), make("span", { class: "dim" }, `strongest colour: ${most}${model.isAbsolute ? "% of the base" : " points"}`)];
	}
	const { colors, groups, labels } = model.palette;
	/** @type {Map<number, number>} */
	const periods = new Map();
	for (const { fn, self } of model.functions) periods.set(groups[fn], (periods.get(groups[fn]) || 0) + self);
	return [...periods]
		.sort((a, b) => b[1] - a[1])
		.slice(0, MOST_KEYS)
		.map(([group, period]) => make("span", {}, swatch(hex(colors[group])), `${labels[group]} `, make("span", { class: "dim" }, period ? model.share(period) : "")));
}

/** @param {Model} model */
function showControls(model) {
	const { profile, selection, state } = model;
	const event = profile.events[model.event];
	const options = model.memo("threads", ["event"], () => threadOptions(model));
	model.showTheme();
	if (byId("thread").firstChild !== options[0]) byId("thread").replaceChildren(...options);
	byId("thread").hidden = byId("threads").hidden = options.length < 2;
	byId("shape").hidden = state.view !== "flame";
	for (const id of ["event", "thread", "threads", "color", "search"]) if (control(id).value !== state[id]) control(id).value = state[id];
	for (const id of ["reverse", "icicle"]) control(id).checked = !!state[id];
	for (const tab of byId("views").children) tab.setAttribute("aria-selected", String(tab.getAttribute("data-view") === state.view));
	const period = selection.total === selection.samples && !event.unit ? "" : `, ${model.amount(selection.total)}`;
	byId("summary").textContent = `${event.name === "samples" ? "" : `${event.name}: `}${selection.samples.toLocaleString("en")} samples${period}${profile.base ? `; beside ${profile.base} with ${model.amount(selection.base)}; ${model.isAbsolute ? "absolute amounts" : "shares"} are compared` : ""}`;
	byId("matched").textContent = state.search ? `${model.share(periodWith(profile, selection.sums, model.matches))} matched` : "";
	byId("legend").replaceChildren(...legendKeys(model));
}

/** @param {Model} model @param {Record<string, import("../../../libcommon/web/state.js").View>} views */
function listen(model, views) {
	const names = Object.keys(views);
	const open = (/** @type {string} */ view) => {
		if (view === "pivot") model.pivotOn(model.selection.total ? views[model.state.view].chosen() : -1);
		else model.set({ view, open: "" });
		byId("view").focus();
	};

	for (const tab of byId("views").children) tab.addEventListener("click", () => open(String(tab.getAttribute("data-view"))));
	for (const id of ["event", "thread", "threads", "color"]) byId(id).addEventListener("change", () => model.set({ [id]: control(id).value }));
	for (const id of ["reverse", "icicle"]) byId(id).addEventListener("change", () => model.set({ [id]: control(id).checked ? "1" : "" }));
	byId("search").addEventListener("input", () => model.set({ search: control("search").value, open: "", ...(model.state.view === "pivot" && { pivot: "" }) }, true));
	byId("theme").addEventListener("click", () => model.flipTheme());
	addEventListener("keydown", (event) => {
		const target = /** @type {Element} */ (event.target);
		const typing = target === byId("search");
		const inView = target === document.body || byId("view").contains(target);
		if (event.ctrlKey || event.altKey || event.metaKey || target.tagName === "SELECT") return;
		if (typing && event.key !== "Enter" && event.key !== "Escape") return;
		if (typing) byId("view").focus();
		if (event.key === "Escape") model.set(model.state.search ? { search: "" } : { zoom: "" });
		else if (event.key === "/") control("search").select();
		else if (event.key === "t") model.flipTheme();
		else if (event.key === "p" || names[Number(event.key) - 1]) open(event.key === "p" ? "pivot" : names[Number(event.key) - 1]);
		else if (!inView || target.tagName === "BUTTON" || !model.selection.total || !views[model.state.view].takeKey(event.key)) return;
		event.preventDefault();
	});
}

// As page.c wrote it.
/** @param {import("../../../libcommon/web/data.js").Pack} pack */
function readProfile(pack) {
	/** @type {import("../../../libcommon/web/data.js").Profile} */
	const profile = { ...pack.description, ...pack.stacks(), sums: [] };
	for (const base of [false, true])
		for (const stack of pack.steps(pack.number())) profile.sums.push({ stack, event: pack.number(), thread: pack.number(), samples: pack.number(), period: pack.number(), base });
	return profile;
}

/** @param {import("../../../libcommon/web/data.js").Profile} profile */
function start(profile) {
	const model = new Model(profile, render);
	/** @type {Record<string, import("../../../libcommon/web/state.js").View>} */
	const views = { flame: new FlameView(model), "top-down": new TreeView(model), "bottom-up": new TreeView(model), list: new ListView(model), pivot: new PivotView(model) };

	function render() {
		if (!Object.keys(views).includes(model.state.view)) model.state.view = "flame";
		showControls(model);
		byId("keys").textContent = `${views[model.state.view].keys} \u00b7 1\u20135 views`;
		byId("details").textContent = "";
		if (model.selection.total) views[model.state.view].render();
		else byId("view").replaceChildren(make("p", {}, "This thread has no samples of this event."));
	}

	byId("title").textContent = document.title;
	byId("event").replaceChildren(...profile.events.map(({ name }) => make("option", { value: name }, name)));
	byId("event").hidden = profile.events.length < 2;
	if (!profile.base) document.querySelectorAll("option.diff").forEach((option) => option.remove());
	listen(model, views);
	addEventListener("resize", render);
	model.follow();
	document.body.dataset.ready = "yes";
}

unpack(String(byId("data").textContent)).then(readProfile).then(start);
