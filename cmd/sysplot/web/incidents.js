// The list of incidents and notes, and the story of the chosen one.
import { byId, make } from "../../../libcommon/web/dom.js";
import { lengthText } from "./times.js";
import { toneOf } from "./view.js";

/** @param {import("./history.js").Incident} incident */
function subjectOf({ resource, name, culprit, finding, verdict }) {
	if (!verdict) return [resource === "note" ? finding : make("span", { class: "dim" }, finding)];
	return [name === "all" ? resource : `${resource} ${name}`, ...(culprit ? [": ", make("b", {}, culprit)] : [])];
}

export class IncidentList {
	/** @param {import("./view.js").View} view */
	constructor(view) {
		const { incidents } = view.recorded;
		const notes = incidents.filter(({ resource }) => resource === "note").length;
		const counted = (/** @type {number} */ count, /** @type {string} */ noun) => `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;
		this.view = view;
		this.items = incidents.map((incident, index) => {
			const time = make("span", {});
			const button = make(
				"button",
				{ class: toneOf(incident), title: incident.finding },
				make("span", { class: "number" }, String(index + 1)),
				time,
				make("span", { class: "length dim" }, incident.to > incident.from ? lengthText(incident.to - incident.from) : ""),
				make("span", { class: "verdict" }, incident.verdict || incident.resource),
				make("span", { class: "subject" }, ...subjectOf(incident)),
			);
			button.addEventListener("click", () => view.showIncident(index));
			return { incident, time, button };
		});
		byId("events-title").textContent = `${counted(incidents.length - notes, "incident")}${notes ? `, ${counted(notes, "note")}` : ""}`;
		byId("incidents").append(...this.items.map(({ button }) => make("li", {}, button)));
	}

	// From the chosen one; or without any, from the edge of what is shown.
	/** @param {number} direction */
	step(direction) {
		const { incident, recorded: { incidents }, span } = this.view;
		if (incident) this.view.showIncident(incidents.indexOf(incident) + direction);
		else this.view.showIncident(direction > 0 ? incidents.findIndex(({ to }) => to >= span.from) : incidents.filter(({ from }) => from <= span.to).length - 1);
	}

	render() {
		const { clock, incident: chosen } = this.view;
		const list = byId("incidents");
		for (const { incident, time, button } of this.items) {
			time.textContent = clock.stamp(incident.from).slice(0, 19);
			button.setAttribute("aria-current", String(incident === chosen));
			// One that is out of reach of Tab is reached with n and p.
			button.tabIndex = incident === (chosen || this.items[0].incident) ? 0 : -1;
		}
		byId("story").className = chosen ? toneOf(chosen) : "";
		byId("story").replaceChildren(...(chosen ? [make("p", {}, `${chosen.finding} ${chosen.culprits}`.trim()), chosen.next && make("p", {}, "Next: ", make("code", {}, chosen.next))] : []));
		const current = this.items.find(({ incident }) => incident === chosen);
		if (!current) return;
		const { offsetTop, offsetHeight } = current.button;
		list.scrollTop = Math.min(Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight), offsetTop);
		if (list.contains(document.activeElement)) current.button.focus({ preventScroll: true });
	}
}
