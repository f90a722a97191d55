// Figures and colours as text.

export const MONOSPACE = 'ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace';

export const GONE_FILL = "#9fd8c4";

/** @type {(part: number, whole: number) => string} */
export const percent = (part, whole) => `${(whole ? (part / whole) * 100 : 0).toFixed(2)}%`;

/** @type {(period: number, unit: string) => string} */
export function amount(period, unit) {
	if (unit !== "nanoseconds") return `${period.toLocaleString("en")} ${unit}`.trim();
	return period < 1e9 ? `${(period / 1e6).toFixed(2)} ms` : `${(period / 1e9).toFixed(3)} s`;
}

/** @type {(color: number) => string} */
export const hex = (color) => `#${color.toString(16).padStart(6, "0")}`;

// From blue at -1, through grey, to red at 1.
/** @param {number} change */
export function changeColor(change) {
	const strength = Math.sqrt(Math.min(Math.abs(change), 1));
	return `hsl(${change > 0 ? 4 : 214} ${90 * strength}% ${88 - 22 * strength}%)`;
}

/** @type {(text: string, room: number) => string} */
export const shorten = (text, room) => (text.length <= room ? text : `${[...text.slice(0, 2 * room)].slice(0, Math.max(room - 1, 0)).join("")}\u2026`);

// What is no regular expression is taken as plain text.
/** @type {(text: string) => (name: string) => boolean} */
export function matcher(text) {
	try {
		const pattern = new RegExp(text, text === text.toLowerCase() ? "i" : "");
		return (name) => name.includes(text) || pattern.test(name);
	} catch (error) {
		return (name) => name.includes(text);
	}
}
