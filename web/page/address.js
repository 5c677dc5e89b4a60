// The address holds all that a view shows, so a link, a reload and the back button all work alike.

import { button, html } from "./dom.js";

/** @typedef {Record<string, string | undefined>} Query Empty values are left out. */

/** @type {(query: Query) => void} */
let show = () => {};

/** @returns {Query} */
export function current() {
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
  const isSameView = (query.view ?? "") === (current().view ?? "");
  if (how === "push" && href(query) !== href(current())) {
    history.pushState({ steps: isSameView ? steps() + 1 : 0 }, "", href(query));
  } else if (how !== "preview") {
    history.replaceState(history.state, "", href(query));
  }
  show(query);
}

/** A button that goes back, but never out of its view. */
export function undoButton() {
  const undo = button("Undo", () => steps() > 0 && history.back());
  // A disabled button would drop the keyboard's focus.
  return { undo, update: () => undo.setAttribute("aria-disabled", String(steps() === 0)) };
}

/** @param {(query: Query) => void} listener It is told of each address, starting with this one. */
export function follow(listener) {
  show = listener;
  addEventListener("popstate", () => show(current()));
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest('a[href^="?"]');
    if (anchor instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      go(Object.fromEntries(new URLSearchParams(anchor.search)));
    }
  });
  show(current());
}
