// Shows the view that the address names.

import { aim, current, currentTrail, follow, link } from "./address.js";
import { html } from "./dom.js";
import { run, status } from "./status.js";
import { themeButton } from "./theme.js";
import { openingsView } from "./views/openings.js";
import { playView } from "./views/play.js";
import { positionView } from "./views/position.js";
import { sheetView } from "./views/sheet.js";
import { tablesView } from "./views/tables.js";
import { tailsView } from "./views/tails.js";

/**
 * @typedef {object} View
 * @property {HTMLElement[]} parts
 * @property {(query: import("./address.js").Query, signal: AbortSignal) => Promise<void>} show
 */

const tabs = [
  { name: "", title: "Position", view: positionView() },
  { name: "play", title: "Play", view: playView() },
  { name: "openings", title: "Openings", view: openingsView() },
  { name: "sheet", title: "Three rows", view: sheetView() },
  { name: "tails", title: "Tails", view: tailsView() },
  { name: "tables", title: "Tables", view: tablesView() },
].map((tab) => ({ ...tab, anchor: link({ view: tab.name }, tab.title) }));

const main = html("main");
document.querySelector("header")?.append(html("nav", {}, ...tabs.map((tab) => tab.anchor)), themeButton());
document.body.append(status, main);

/** @param {string} [name] */
const tabOf = (name) => tabs.find((tab) => tab.name === name) ?? tabs[0];

// A tab leads back to where its view was left.
addEventListener("address", () => aim(tabOf(current().view).anchor, current(), currentTrail()));

// The first click of two changes what lies under the pointer, so the second would make a move that nobody chose.
/** @type {Element | null} */
let repeatable = null;
/** @param {MouseEvent} event */
function dropSecondClick(event) {
  if (!(event.target instanceof Element)) return;
  const control = event.target.closest("button, input, label, select");
  if (event.detail === 1) repeatable = control;
  if (event.detail <= 1 || (control && control === repeatable)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
addEventListener("click", dropSecondClick, { capture: true });

// Any sooner, and the title would name the entry of the history that was just left.
addEventListener("history", () => {
  const { view, position, board } = current();
  document.title = [position ?? board, tabOf(view).title, "Chomp"].filter(Boolean).join(" · ");
});

follow((query) => {
  const chosen = tabOf(query.view);
  if (!main.contains(chosen.view.parts[0])) {
    const hadFocus = main.contains(document.activeElement);
    main.replaceChildren(...chosen.view.parts);
    if (hadFocus) main.querySelector(/** @type {"div"} */ ("[role=application]"))?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  for (const tab of tabs) tab.anchor.ariaCurrent = tab === chosen ? "page" : null;
  return run((signal) => chosen.view.show(query, signal));
});
