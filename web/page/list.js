// A table that scrolls. Its rows are made as they come near, since there may be many thousands.

import { html } from "./dom.js";

/** More than fill its height. */
const BATCH = 30;

export class List {
  root = html("div", { class: "list" });
  #addBatch = () => {};

  constructor() {
    const { root } = this;
    root.addEventListener(
      "scroll",
      () => root.scrollTop + 1.5 * root.clientHeight > root.scrollHeight && this.#addBatch(),
    );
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
    this.root.replaceChildren(items.length ? html("table", {}, head, body) : html("p", { class: "empty" }, ifEmpty));
    if (hadFocus) body.querySelector("a")?.focus({ preventScroll: true });
  }

  clear(why = "") {
    this.show([], [], () => row(), why);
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
