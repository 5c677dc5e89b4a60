// A table of periods to search, for three rows and for tails alike.

import { link } from "../address.js";
import { field, html, options, textInput } from "../dom.js";
import { List, clipped, row } from "../list.js";
import { Saver } from "../save.js";

/** @import {Tail} from "../api.js" */
/** @import {Query} from "../address.js" */

/** So many offsets are plenty for a cell. */
const MOST_OFFSETS = 12;

/**
 * The P-position where a tail's period starts, or where it ends. If it has none, its least position.
 * @param {Tail} found
 */
export function turningPoint({ tail, q, offsets }) {
  const second = q ?? tail[0];
  return String([second + (offsets[0] ?? 0), second, ...tail].filter((length) => length > 0));
}

/** @param {Tail} found */
export function fate({ period, q }) {
  if (q === null) return "has no P-position";
  return period ? `has period ${period} from q = ${q}` : `ends at q = ${q}`;
}

/**
 * @param {string} search Lower rows like `56,55`, with which a tail must start; or a range of the first, `100..200`.
 * @returns {(tail: number[]) => boolean}
 */
function matcher(search) {
  const range = search.match(/^\s*(\d*)\s*(?:\.\.|-|–)\s*(\d*)\s*$/);
  if (range) return ([first = 0]) => first >= Number(range[1]) && first <= Number(range[2] || Infinity);
  const start = search
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  return (tail) => start.every((length, index) => (tail[index] ?? 0) === length);
}

export class PeriodTable {
  #search;
  #period = html("select");
  #count = html("span", { class: "faint" });
  #list = new List();
  #saver = new Saver();
  /** @type {Tail[]} */
  #all = [];
  #heading;
  #chartOf;

  /**
   * @param {string} heading Of the first column.
   * @param {string} example Of a search.
   * @param {(found: Tail) => Query} [chartOf] Where a row's own chart is.
   */
  constructor(heading, example, chartOf) {
    this.#heading = heading;
    this.#chartOf = chartOf;
    this.#search = textInput({ type: "search", placeholder: example, size: 14 });
    this.#search.addEventListener("input", () => this.#filter());
    this.#period.addEventListener("change", () => this.#filter());
    const filters = html(
      "div",
      { class: "filters" },
      field(`Find ${heading}`, this.#search),
      field("Period", this.#period),
    );
    const save = this.#saver.buttons[1];
    save.textContent = "Save table";
    this.root = html(
      "section",
      { class: "card side" },
      html("h2", {}, "Periods ", this.#count),
      filters,
      this.#list.root,
      html("div", { class: "actions" }, save),
    );
  }

  /** @param {Tail[]} all */
  show(all) {
    this.#all = all;
    const periods = [...Map.groupBy(all, (found) => found.period)].sort(([a], [b]) => a - b);
    /** @type {[string, string][]} */
    const each = periods.map(([period, rows]) => [
      String(period),
      `${period || "None"} (${rows.length.toLocaleString("en")})`,
    ]);
    this.#period.replaceChildren(...options([["long", "2 or more"], ["any", "Any"], ...each]));
    this.#period.value = all.some((found) => found.period > 1) ? "long" : "any";
    this.#filter();
  }

  #filter() {
    const [choice, search] = [this.#period.value, this.#search.value];
    const matches = matcher(search);
    // The default choice only makes the first sight a useful one, so a search looks past it.
    const suits = (/** @type {number} */ period) =>
      choice === "any" || (choice === "long" ? period > 1 || /^[\d\s,]+$/.test(search) : period === Number(choice));
    const found = this.#all.filter(({ tail, period }) => suits(period) && matches(tail));
    this.#count.textContent = `${found.length.toLocaleString("en")} of ${this.#all.length.toLocaleString("en")}`;
    const headings = [this.#heading, "Period", "At q", "Offsets", ...(this.#chartOf ? ["Chart"] : [])];
    this.#list.show(headings, found, (found) => this.#row(found), "Nothing matches.");
    const records = () => [
      [this.#heading, "period", "q", "offsets"],
      ...found.map(({ tail, period, q, offsets }) => [tail.join(" "), period, q, offsets.join(" ")]),
    ];
    this.#saver.offer(found.length ? { name: "periods", records } : undefined);
  }

  /** @param {Tail} found */
  #row(found) {
    const { tail, period, q, offsets } = found;
    const text = offsets.slice(0, MOST_OFFSETS).join(" ") + (period > MOST_OFFSETS ? " …" : "");
    return row(
      link({ position: turningPoint(found) }, String(tail)),
      period || (q === null ? "none" : "ends"),
      q ?? "",
      clipped(text),
      ...(this.#chartOf ? [link(this.#chartOf(found), "sheet")] : []),
    );
  }
}
