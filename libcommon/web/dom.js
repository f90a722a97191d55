// Building elements. Text only ever goes in as text.

const SVG_TAGS = ["svg", "g", "rect", "path", "text", "title"];

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, attributes, ...children) {
	const element = SVG_TAGS.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
	for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
	for (const child of children) element.append(child);
	return /** @type {HTMLElement} */ (element);
}

/** @param {string} color */
export const swatch = (color) => make("span", { class: "swatch", style: `background:${color}` });
