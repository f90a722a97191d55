// Adding up the chosen samples: as trees, by function, and around one function.

/**
 * @typedef {import("./data.js").Profile} Profile
 * @typedef {import("./data.js").Sum} Sum
 * @typedef {{fn: number, self: number, total: number, base: number, gone?: boolean}} Figures
 */

export const ROOT = -1;

/** A function, as reached by one path. */
export class Call {
	/** @param {number} fn @param {Call | null} parent */
	constructor(fn, parent) {
		this.fn = fn;
		this.parent = parent;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		this.self = this.total = this.base = 0;
		// Only the earlier recording has it, and its total is its width.
		/** @type {boolean} */
		this.gone = !!parent && parent.gone;
		/** @type {Map<number, Call> | null} */
		this.known = null;
		// Bottom up, the sums that are yet to climb further.
		/** @type {{sum: Sum, stack: number}[]} */
		this.climbers = [];
		/** @type {Call[] | null} */
		this.sorted = null;
	}

	/** @param {number} fn */
	child(fn) {
		this.known = this.known || new Map();
		let child = this.known.get(fn);
		if (!child) this.known.set(fn, (child = new Call(fn, this)));
		return child;
	}

	/** @returns {number[]} */
	path() {
		const path = [];
		for (let call = /** @type {Call} */ (this); call.parent; call = call.parent) path.push(call.fn);
		return path.reverse();
	}
}

export class Tree {
	/**
	 * @param {Profile} profile @param {Sum[]} sums
	 * @param {{reverse: boolean, fold: boolean, rootOf: (sum: Sum) => number}} shape
	 *   With `fold`, a function that calls itself is one call. `rootOf` gives the function that stands for a thread, or ROOT.
	 */
	constructor(profile, sums, shape) {
		this.profile = profile;
		this.shape = shape;
		this.root = new Call(ROOT, null);
		this.add(this.root, sums);
	}

	/** @param {Call} root @param {Sum[]} sums */
	add(root, sums) {
		if (!this.shape.reverse) this.descend(root, sums);
		else for (const sum of sums) this.carry(root, sum, sum.stack);
	}

	// Beside the rest, on a function of their own, which widens the root.
	/** @param {number} fn @param {Sum[]} sums */
	addGone(fn, sums) {
		const gone = this.root.child(fn);
		gone.gone = true;
		this.add(gone, sums);
		this.root.total += gone.total;
	}

	/** @param {Call} root @param {Sum[]} sums */
	descend(root, sums) {
		const { callers, functions } = this.profile;
		/** @type {Map<Call, Map<number, Call>>} */
		const reached = new Map();
		for (const sum of sums) {
			const thread = this.shape.rootOf(sum);
			const top = thread === ROOT ? root : root.child(thread);
			const calls = reached.get(top) || new Map([[0, top]]);
			const path = [];
			let stack = sum.stack;
			for (reached.set(top, calls); !calls.has(stack); stack = callers[stack]) path.push(stack);
			let call = /** @type {Call} */ (calls.get(stack));
			for (const next of path.reverse()) calls.set(next, (call = this.shape.fold && call.fn === functions[next] ? call : call.child(functions[next])));
			call[sum.base ? "base" : "self"] += sum.period;
		}
		const all = [root];
		for (const call of all) if (call.known) for (const child of call.known.values()) all.push(child);
		for (const call of all.reverse()) {
			call.total += call.self;
			if (call === root || !call.parent) break;
			call.parent.total += call.total;
			call.parent.base += call.base;
		}
	}

	/** @param {Call} call @param {Sum} sum @param {number} stack What is left of it, or -1 past its thread. */
	carry(call, sum, stack) {
		call[sum.base ? "base" : "total"] += sum.period;
		call.self += call.depth === 1 && !sum.base ? sum.period : 0;
		if (stack >= 0) call.climbers.push({ sum, stack });
	}

	// By name. Bottom up, they are worked out when first asked for.
	/** @param {Call} call @returns {Call[]} */
	children(call) {
		if (call.sorted) return call.sorted;
		const { callers, functions, names } = this.profile;
		for (let { sum, stack } of call.climbers.splice(0)) {
			while (stack && this.shape.fold && functions[stack] === call.fn) stack = callers[stack];
			const fn = stack ? functions[stack] : this.shape.rootOf(sum);
			if (fn !== ROOT) this.carry(call.child(fn), sum, stack ? callers[stack] : -1);
		}
		const present = call.known ? [...call.known.values()].filter((child) => child.total) : [];
		return (call.sorted = present.sort((a, b) => Number(a.gone) - Number(b.gone) || (names[a.fn] < names[b.fn] ? -1 : names[a.fn] > names[b.fn] ? 1 : a.fn - b.fn)));
	}

	// As far along the path as there is a way.
	/** @param {number[]} path */
	follow(path) {
		let call = this.root;
		for (const fn of path) {
			const child = this.children(call).find((each) => each.fn === fn);
			if (!child) break;
			call = child;
		}
		return call;
	}
}

/** Figures by function, in which a sum counts once however often it is offered. */
class Tally {
	constructor() {
		/** @type {(Figures & {last: Sum | null})[]} */
		this.all = [];
	}

	/** @param {number} fn @param {Sum} sum */
	add(fn, sum) {
		const figures = this.all[fn] || (this.all[fn] = { fn, self: 0, total: 0, base: 0, last: null });
		if (figures.last !== sum) figures[sum.base ? "base" : "total"] += sum.period;
		figures.last = sum;
		return figures;
	}

	/** @returns {Figures[]} */
	list() {
		return this.all.filter(Boolean).sort((a, b) => b.total - a.total);
	}
}

/** @type {(profile: Profile, sums: Sum[]) => Figures[]} */
export function byFunction({ callers, functions }, sums) {
	const tally = new Tally();
	for (const sum of sums) {
		tally.add(functions[sum.stack], sum).self += sum.base ? 0 : sum.period;
		for (let stack = callers[sum.stack]; stack; stack = callers[stack]) tally.add(functions[stack], sum);
	}
	return tally.list();
}

// Its calls of itself are left out.
/** @type {(profile: Profile, sums: Sum[], fn: number) => {callers: Figures[], callees: Figures[]}} */
export function neighbours({ callers, functions }, sums, fn) {
	const above = new Tally();
	const below = new Tally();
	for (const sum of sums.filter((each) => !each.base)) {
		for (let stack = sum.stack; callers[stack]; stack = callers[stack]) {
			const [callee, caller] = [functions[stack], functions[callers[stack]]];
			if (callee === fn && caller !== fn) above.add(caller, sum);
			if (caller === fn && callee !== fn) below.add(callee, sum);
		}
	}
	return { callers: above.list(), callees: below.list() };
}

// The earlier recording's sums whose stacks the later has no part in.
/** @type {(profile: Profile, sums: Sum[]) => Sum[]} */
export function goneSums({ callers }, sums) {
	const present = new Uint8Array(callers.length);
	for (const sum of sums) for (let stack = sum.stack; !sum.base && !present[stack]; stack = callers[stack]) present[stack] = 1;
	return sums.filter((sum) => !present[sum.stack]);
}

// The period of the samples with such a function in their stack.
/** @type {(profile: Profile, sums: Sum[], matches: boolean[]) => number} */
export function periodWith({ callers, functions }, sums, matches) {
	const marked = new Uint8Array(callers.length);
	for (let stack = 1; stack < callers.length; stack++) marked[stack] = marked[callers[stack]] || Number(matches[functions[stack]]);
	return sums.reduce((period, sum) => period + (marked[sum.stack] && !sum.base ? sum.period : 0), 0);
}
