// The address holds all that a view shows, so a link, a reload and the back button all work alike.

import { button, html } from "./dom.js";

/** @typedef {Record<string, string | undefined>} Query Empty values are left out. */

/** Adding to the history keeps a browser busy, so that waits until the answer is drawn, or for this long. */
const MOST_DELAY_MS = 100;

/** @type {(query: Query) => Promise<void>} */
let show = async () => {};
/** @type {{query: Query, steps: number} | undefined} */
let waiting;

/** Adds the entry that waits, if one does. */
function settle() {
  if (!waiting) return;
  history.pushState({ steps: waiting.steps }, "", href(waiting.query));
  waiting = undefined;
  dispatchEvent(new Event("address"));
}

/** @returns {Query} */
export function current() {
  settle();
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** @param {Query} query */
export function href(query) {
  // Commas and colons may stand in a query, and a position is easier to read with them.
  const encode = (/** @type {string} */ text) => encodeURIComponent(text).replace(/%2C|%3A/g, decodeURIComponent);
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [`${name}=${encode(value)}`] : []));
  return `?${pairs.join("&")}`;
}

/**
 * @param {Query} query
 * @param {string} text
 */
export function link(query, text) {
  return html("a", { href: href(query) }, text);
}

/** How many steps lead back to where this view was entered. */
function steps() {
  return Number(history.state?.steps ?? 0);
}

/**
 * @param {Query} query
 * @param {"push" | "replace" | "preview"} how A preview leaves the address as it is.
 */
export function go(query, how = "push") {
  const before = current();
  if (how === "push" && href(query) !== href(before)) {
    const entry = (waiting = { query, steps: (query.view ?? "") === (before.view ?? "") ? steps() + 1 : 0 });
    const add = () => waiting === entry && settle();
    setTimeout(add, MOST_DELAY_MS);
    show(query).then(() => requestAnimationFrame(() => setTimeout(add)));
  } else {
    if (how !== "preview") history.replaceState(history.state, "", href(query));
    dispatchEvent(new Event("address"));
    show(query);
  }
}

/** A button that goes back, but never out of its view. */
export function undoButton() {
  const undo = button("Undo", () => {
    settle();
    if (steps() > 0) history.back();
  });
  // A disabled button would drop the keyboard's focus.
  addEventListener("address", () => undo.setAttribute("aria-disabled", String(steps() === 0)));
  return undo;
}

/**
 * The window gets an `address` event too, whenever the address has changed.
 * @param {(query: Query) => Promise<void>} listener It shows each query, starting with this one.
 */
export function follow(listener) {
  show = listener;
  const arrive = () => {
    waiting = undefined;
    dispatchEvent(new Event("address"));
    show(current());
  };
  addEventListener("popstate", arrive);
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest('a[href^="?"]');
    if (anchor instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      go(Object.fromEntries(new URLSearchParams(anchor.search)));
    }
  });
  arrive();
}
