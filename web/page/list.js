// A table that scrolls. Its rows are made as they come near, since there may be many thousands.

import { html, withCode } from "./dom.js";

/** More than fill its height. */
const BATCH = 30;

export class List {
  root = html("div", { class: "list" });
  #addBatch = () => {};
  /** To ask the element would force a layout at each bite. */
  #isScrolled = false;

  constructor() {
    const { root } = this;
    root.addEventListener("scroll", () => {
      this.#isScrolled = root.scrollTop > 0;
      if (root.scrollTop + 1.5 * root.clientHeight > root.scrollHeight) this.#addBatch();
    });
    // A whole row acts as its link.
    root.addEventListener("click", ({ target }) => {
      if (target instanceof Element && !target.closest("a")) target.closest("tr")?.querySelector("a")?.click();
    });
  }

  /**
   * @template Item
   * @param {string[]} headings
   * @param {Item[]} items
   * @param {(item: Item) => HTMLTableRowElement} rowOf
   * @param {string} ifEmpty
   */
  show(headings, items, rowOf, ifEmpty) {
    const hadFocus = this.root.contains(document.activeElement);
    const body = html("tbody");
    this.#addBatch = () => body.append(...items.slice(body.rows.length, body.rows.length + BATCH).map(rowOf));
    this.#addBatch();
    const head = html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading))));
    const empty = html("p", { class: "empty" }, ...withCode(ifEmpty));
    this.root.replaceChildren(items.length ? html("table", {}, head, body) : empty);
    if (this.#isScrolled) this.root.scrollTop = 0;
    if (hadFocus) body.querySelector("a")?.focus({ preventScroll: true });
  }

  clear() {
    this.show([], [], () => row(), "");
  }
}

/** @param {(Node | string | number)[]} cells */
export function row(...cells) {
  const wrap = (/** @type {Node | string | number} */ cell) =>
    html("td", {}, cell instanceof Node ? cell : String(cell));
  return html("tr", {}, ...cells.map((cell) => (cell instanceof HTMLTableCellElement ? cell : wrap(cell))));
}

/**
 * A cell that takes the room that is left, and cuts its text short.
 * @param {string} text
 */
export function clipped(text) {
  return html("td", { class: "clipped", title: text }, text);
}
