// Zoom, search and hover for the flame graph in SVG. It moves the boxes that are there.
"use strict";

(() => {
	const MARGIN = 10;
	const CELL = 6.7;
	const ROW = 17;
	const HAIR_PX = 2;
	const SVG = "http://www.w3.org/2000/svg";
	const root = document.documentElement;
	const [head, details, graph] = ["head", "details", "boxes"].map((id) => /** @type {Element} */ (document.getElementById(id)));

	/**
	 * @typedef {{element: Element, rect: Element, label: Element | null, name: string, figures: string,
	 *   depth: number, start: number, total: number}} Box
	 * @type {Box[]}
	 */
	const boxes = [...document.querySelectorAll("#boxes > g")].map((element) => {
		const [depth, start, total] = String(element.getAttribute("data-box")).split(" ").map(Number);
		const [title, rect, label] = element.children;
		const [name, figures] = String(title.textContent).split("\n");
		return { element, rect, label, name, figures, depth, start, total };
	});
	const boxOf = new Map(boxes.map((box) => [box.element, box]));
	const rootY = Number(boxes[0].rect.getAttribute("y"));
	const drawnDepth = boxes.reduce((most, box) => (box.element.hasAttribute("display") ? most : Math.max(most, box.depth)), 0);
	const headHeight = Number(details.getAttribute("y")) + 7;
	const rising = rootY > headHeight;
	let shownDepth = drawnDepth;
	let zoomed = boxes[0];

	/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>) => Element} */
	function add(parent, tag, attributes) {
		const element = document.createElementNS(tag === "input" ? "http://www.w3.org/1999/xhtml" : SVG, tag);
		for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
		return parent.appendChild(element);
	}

	// The head stays in sight above a graph that scrolls.
	root.append(head);
	head.prepend(add(head, "rect", { class: "paper", height: headHeight - 1 }));
	const controls = add(head, "g", {});
	const holder = add(controls, "foreignObject", { x: -230, y: 8, width: 230, height: 26 });
	const search = /** @type {HTMLInputElement} */ (
		add(holder, "input", { id: "search", placeholder: "Search ( / )", style: "box-sizing:border-box;width:100%;color-scheme:light dark" })
	);
	const matched = add(controls, "text", { id: "matched", class: "end", y: 47 });
	const reset = add(controls, "text", { id: "reset", class: "end", x: -240, y: 24 });

	/** @type {(box: Box, x: number, width: number) => void} */
	function place(box, x, width) {
		const room = Math.floor((width - 5) / CELL);
		box.rect.setAttribute("x", String(x));
		box.rect.setAttribute("width", String(width - Math.min(width / 8, 0.7)));
		if (room >= 3 && !box.label) box.label = add(box.element, "text", { y: Number(box.rect.getAttribute("y")) + 12 });
		if (!box.label) return;
		const letters = [...((box.name.length > room && box.element.getAttribute("data-brief")) || box.name)];
		box.label.setAttribute("x", String(x + 3));
		box.label.textContent = room < 3 ? "" : letters.length <= room ? letters.join("") : `${letters.slice(0, room - 1).join("")}\u2026`;
	}

	/** @type {(inner: Box, outer: Box) => boolean} */
	const isWithin = (inner, outer) =>
		inner.depth >= outer.depth && inner.start >= outer.start && inner.start < outer.start + outer.total;

	function layOut() {
		const width = Math.max(root.getBoundingClientRect().width, 200) - 2 * MARGIN;
		const scale = width / zoomed.total;
		const depth = boxes.reduce((most, box) => (isWithin(box, zoomed) && box.total * scale >= HAIR_PX ? Math.max(most, box.depth) : most), 0);
		const scrolled = scrollY + (rising ? (depth - shownDepth) * ROW : 0);
		root.setAttribute("height", String(headHeight + (depth + 1) * ROW + 10));
		graph.setAttribute("transform", `translate(0 ${rising ? (depth - drawnDepth) * ROW : 0})`);
		scrollTo(0, scrolled);
		shownDepth = depth;
		for (const box of boxes) {
			const above = box !== zoomed && isWithin(zoomed, box);
			const shown = above || (isWithin(box, zoomed) && box.depth <= depth);
			box.element.classList.toggle("above", above);
			box.element.setAttribute("display", shown ? "inline" : "none");
			if (shown) place(box, MARGIN + (above ? 0 : (box.start - zoomed.start) * scale), above ? width : box.total * scale);
		}
		controls.setAttribute("transform", `translate(${MARGIN + width})`);
		reset.textContent = zoomed.depth ? "Reset zoom" : "";
	}

	// What is no regular expression is taken as plain text. A picture carries no module, so this repeats format.js.
	/** @type {(text: string) => (name: string) => boolean} */
	function matcher(text) {
		try {
			const pattern = new RegExp(text, text === text.toLowerCase() ? "i" : "");
			return (name) => name.includes(text) || pattern.test(name);
		} catch (error) {
			return (name) => name.includes(text);
		}
	}

	// A match that stands on another adds nothing.
	function mark() {
		const matches = matcher(search.value);
		const found = boxes.filter((box) => box.element.classList.toggle("match", search.value !== "" && box.depth > 0 && matches(box.name)));
		let total = 0;
		let end = 0;
		for (const box of found.sort((a, b) => a.start - b.start || a.depth - b.depth)) {
			if (box.start < end) continue;
			total += box.total;
			end = box.start + box.total;
		}
		matched.textContent = search.value ? `${((total / boxes[0].total) * 100).toFixed(2)}% matched` : "";
	}

	function remember() {
		history.replaceState(null, "", `#${new URLSearchParams({ zoom: String(boxes.indexOf(zoomed)), search: search.value })}`);
	}

	/** @param {Box} box */
	function zoom(box) {
		zoomed = box;
		layOut();
		remember();
	}

	/** @param {Event} event */
	const boxAt = (event) => boxOf.get(/** @type {Element} */ (/** @type {Element} */ (event.target).parentNode));

	root.addEventListener("click", (event) => {
		const box = event.target === reset ? boxes[0] : boxAt(event);
		if (box) zoom(box);
	});
	root.addEventListener("mouseover", (event) => {
		const box = boxAt(event);
		details.textContent = box ? `${box.name}: ${box.figures}` : "";
	});
	search.addEventListener("input", () => {
		mark();
		remember();
	});
	addEventListener("keydown", (event) => {
		if (event.key === "Escape") {
			search.value = "";
			search.blur();
			mark();
			zoom(boxes[0]);
		} else if (event.target !== search && (event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey)))) {
			event.preventDefault();
			search.focus();
		}
	});
	addEventListener("resize", layOut);
	addEventListener("scroll", () => head.setAttribute("transform", `translate(0 ${scrollY})`));

	const saved = new URLSearchParams(location.hash.slice(1));
	root.removeAttribute("viewBox");
	for (const element of [root, ...document.querySelectorAll(".paper")]) element.setAttribute("width", "100%");
	document.querySelectorAll(".paper")[0].setAttribute("height", "100%");
	root.style.colorScheme = "light dark";
	zoomed = boxes[Number(saved.get("zoom"))] || boxes[0];
	search.value = saved.get("search") || "";
	layOut();
	mark();
	if (rising) scrollTo(0, rootY + (shownDepth - drawnDepth - zoomed.depth + 4) * ROW - innerHeight);
})();
