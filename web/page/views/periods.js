// A table of periods to search, for three rows and for tails alike.

import { amend, current, link } from "../address.js";
import { field, fillIn, html, numeral, options, textInput } from "../dom.js";
import { List, clipped, row } from "../list.js";
import { Saver } from "../save.js";
import { readSearch } from "./search.js";

/** @import {Tail} from "../api.js" */
/** @import {Query} from "../address.js" */
/**
 * @typedef {object} Periods
 * @property {number} rows Of the board, which is not turned.
 * @property {number} last The longest third row.
 * @property {Tail[]} tails
 * @property {number} total It is more than there are `tails`, if those are only the ones of period 2 or more.
 */

/** So many offsets are plenty for a cell. */
const MOST_OFFSETS = 12;
/** @type {[value: string, text: string][]} */
const BROAD_CHOICES = [
  ["long", "2 or more"],
  ["any", "Any"],
];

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

/** @param {Tail} found */
export function recordOf({ tail, period, q, offsets }) {
  return [tail.join(" "), period, q, offsets.join(" ")];
}

/**
 * Whether a choice of period needs the tails that end or have period 1.
 * @param {string} [choice]
 */
export function needsAll(choice = "long") {
  return ["any", "0", "1"].includes(choice);
}

/**
 * @param {Periods} periods
 * @returns {[value: string, text: string][]}
 */
function choicesOf({ tails, total }) {
  const groups = [...Map.groupBy(tails, (found) => found.period)].sort(([a], [b]) => a - b);
  const choices = [...BROAD_CHOICES];
  if (tails.length < total) choices.push(["0", "None"], ["1", "1"]);
  for (const [period, group] of groups)
    choices.push([String(period), `${period || "None"} (${numeral(group.length)})`]);
  return choices;
}

/**
 * Why a search finds nothing.
 * @param {Periods} periods
 * @param {import("./search.js").Search} search
 * @param {string} choice Of period.
 */
function whyNone({ rows, last }, { least }, choice) {
  const lengths = least.filter((length) => length > 0);
  if (least.some((length, index) => length > least[index - 1])) return "The rows of a tail never grow downwards.";
  if (lengths.length > rows - 2) return `That is past this board, whose tails have at most ${rows - 2} rows.`;
  if (least[0] > last) return `That is past this board, whose third rows go up to ${numeral(last)}.`;
  return choice === "any" ? "Nothing matches." : "Nothing of this period matches. Choose “Any” to search them all.";
}

export class PeriodTable {
  #search;
  #period = html("select", {}, ...options(BROAD_CHOICES));
  #count = html("span", { class: "faint" });
  #list = new List();
  #saver = new Saver("Save table");
  /** @type {Periods | undefined} */
  #periods;
  /** The choice of period and the search that the list shows. */
  #filter = "";
  #heading;
  #example;
  #chartOf;

  /**
   * @param {string} heading Of the first column.
   * @param {string} example Of a search.
   * @param {(found: Tail) => Query} [chartOf] Where a row's own chart is.
   */
  constructor(heading, example, chartOf) {
    this.#heading = heading;
    this.#example = example;
    this.#chartOf = chartOf;
    this.#search = textInput({ type: "search", placeholder: example, size: 14 });
    this.#search.addEventListener("input", () => amend({ find: this.#search.value }));
    this.#period.addEventListener("change", () => amend({ period: this.#period.value }));
    const filters = html(
      "div",
      { class: "filters" },
      field(`Find ${heading}`, this.#search),
      field("Period", this.#period),
    );
    this.root = html(
      "section",
      { class: "card side" },
      html("h2", {}, "Periods ", this.#count),
      filters,
      this.#list.root,
      html("div", { class: "actions" }, this.#saver.buttons[1]),
    );
  }

  /** Leaves the fields as they are, so that the user can choose otherwise. */
  clear() {
    this.#periods = undefined;
    this.#count.textContent = "";
    this.#list.clear();
    this.#saver.offer();
  }

  /**
   * Lists those that the address asks for.
   * @param {Periods} periods
   */
  show(periods) {
    const { period, find = "" } = current();
    const { tails, total, rows, last } = periods;
    const filter = JSON.stringify([period, find]);
    if (periods === this.#periods && filter === this.#filter) return;
    if (periods !== this.#periods) this.#period.replaceChildren(...options(choicesOf(periods)));
    this.#periods = periods;
    this.#filter = filter;

    // The long periods make the first sight a useful one, and a search looks past them.
    const prefersLong = tails.length < total || (!find && tails.some((found) => found.period > 1));
    const choice = period && /^(long|any|\d+)$/.test(period) ? period : prefersLong ? "long" : "any";
    if (![...this.#period.options].some((option) => option.value === choice)) {
      this.#period.append(...options([[choice, `${choice} (0)`]]));
    }
    this.#period.value = choice;
    fillIn(this.#search, find);

    const search = readSearch(find, rows === 3);
    /** @param {Tail} found */
    const suits = ({ period }) => choice === "any" || (choice === "long" ? period > 1 : period === Number(choice));
    const found = tails.filter((found) => suits(found) && search?.matches(found.tail));
    this.#count.textContent = `${numeral(found.length)} of ${numeral(total)}`;
    const headings = [this.#heading, "Period", "At q", "Offsets", ...(this.#chartOf ? ["Chart"] : [])];
    const ifEmpty = search
      ? whyNone(periods, search, choice)
      : `Type one ${this.#heading} or a range, like ${this.#example}.`;
    this.#list.show(headings, found, (found) => this.#row(found), ifEmpty);
    const records = () => [[this.#heading, "period", "q", "offsets"], ...found.map(recordOf)];
    const name = `periods ${rows}x${last} period ${choice} ${find && `find ${find.replace(/\.\.|-|–/, " to ")}`}`;
    this.#saver.offer(found.length ? { name, records } : undefined);
  }

  /** @param {Tail} found */
  #row(found) {
    const { tail, period, q, offsets } = found;
    const text = offsets.slice(0, MOST_OFFSETS).join(" ") + (period > MOST_OFFSETS ? " …" : "");
    return row(
      link({ position: turningPoint(found) }, String(tail) || "0"),
      period || (q === null ? "none" : "ends"),
      q ?? "",
      clipped(text),
      ...(this.#chartOf ? [link(this.#chartOf(found), "sheet")] : []),
    );
  }
}
