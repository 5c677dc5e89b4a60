// The address holds all that a view shows, so a link, a reload and the back button all work alike.

import { button, html } from "./dom.js";

/** @typedef {Record<string, string | undefined>} Query Empty values are left out. */
/** @typedef {{query: Query, trail: string[]}} Place Its trail is the positions that Undo goes back through. */

/** Browsers refuse more than about ten changes of their history a second. Each keeps them busy, too. */
const WRITE_DELAY_MS = 120;

/** @type {(query: Query) => void} */
let show = () => {};
/** The browser's history follows this, a moment later. */
let place = fromHistory();
/** @type {"pushState" | "replaceState" | undefined} */
let unwritten;
/** @type {WeakMap<HTMLAnchorElement, string[]>} */
const trailsOfLinks = new WeakMap();

/** @returns {Place} */
function fromHistory() {
  return { query: Object.fromEntries(new URLSearchParams(location.search)), trail: history.state?.trail ?? [] };
}

function writeHistory() {
  const how = unwritten;
  unwritten = undefined;
  if (how) history[how]({ trail: place.trail }, "", href(place.query));
  dispatchEvent(new Event("history"));
}

/**
 * @param {Query} query
 * @param {string[]} trail
 * @param {boolean} isNewEntry
 */
function arrive(query, trail, isNewEntry) {
  if (!unwritten) setTimeout(writeHistory, WRITE_DELAY_MS);
  // The entry that is left gets its last change first.
  if (isNewEntry && unwritten === "replaceState") writeHistory();
  unwritten = isNewEntry ? "pushState" : (unwritten ?? "replaceState");
  place = { query: Object.fromEntries(Object.entries(query).filter(([, value]) => value)), trail };
  dispatchEvent(new Event("address"));
}

/** @returns {Query} */
export function current() {
  return place.query;
}

export function currentTrail() {
  return place.trail;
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

/**
 * Points a link at `query`, where Undo will go back through `trail`.
 * @param {HTMLAnchorElement} anchor
 * @param {Query} query
 * @param {string[]} trail
 */
export function aim(anchor, query, trail) {
  anchor.href = href(query);
  trailsOfLinks.set(anchor, trail);
}

/**
 * Within a view, the position that is left joins the trail.
 * @param {Query} query
 */
function trailTo(query) {
  const { view, position } = place.query;
  if ((query.view ?? "") !== (view ?? "")) return [];
  return position && position !== query.position ? [...place.trail, position] : place.trail;
}

/**
 * Shows `query`, as a new entry of the history.
 * @param {Query} query
 */
export function go(query, trail = trailTo(query)) {
  arrive(query, trail, href(query) !== href(place.query));
  show(place.query);
}

/**
 * Changes the address of what is on show already.
 * @param {Query} changes
 */
export function record(changes) {
  arrive({ ...place.query, ...changes }, place.trail, false);
}

/**
 * Changes the address and shows it, with no new entry of the history.
 * @param {Query} changes
 */
export function amend(changes) {
  record(changes);
  show(place.query);
}

/**
 * A button that goes to the last position of the trail, and keeps the rest of the address.
 * @param {Query} changes What else changes then.
 */
export function undoButton(changes = {}) {
  const undo = button("Undo", () => {
    const { query, trail } = place;
    if (trail.length) go({ ...query, ...changes, position: trail.at(-1) }, trail.slice(0, -1));
  });
  // A disabled button would drop the keyboard's focus.
  addEventListener("address", () => undo.setAttribute("aria-disabled", String(place.trail.length === 0)));
  return undo;
}

/**
 * The window gets an `address` event whenever the address changes, and a `history` event once the browser has it.
 * @param {(query: Query) => void} listener It shows each query, starting with this one.
 */
export function follow(listener) {
  show = listener;
  const restore = () => {
    const { query, trail } = fromHistory();
    unwritten = undefined;
    arrive(query, trail, false);
    show(place.query);
  };
  addEventListener("popstate", restore);
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest('a[href^="?"]');
    if (anchor instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      go(Object.fromEntries(new URLSearchParams(anchor.search)), trailsOfLinks.get(anchor));
    }
  });
  restore();
}
