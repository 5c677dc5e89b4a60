// The line over a board that says how things stand.

import { breakable, html } from "../dom.js";

export class Verdict {
  root = html("div", { class: "verdict", "aria-live": "polite" });

  /**
   * @param {string} badge A letter or a sign.
   * @param {"good" | "bad" | "neutral"} tone
   * @param {string} title
   * @param {string} detail
   */
  show(badge, tone, title, detail) {
    const words = html("div", {}, html("h2", {}, title), html("p", {}, ...breakable(detail)));
    this.root.replaceChildren(html("span", { class: `badge ${tone}` }, badge), words);
  }
}
