// The list of a position's moves. The server gives a long one in parts.

import { current, link } from "../address.js";
import { get } from "../api.js";
import { breakable, button, html, numeral } from "../dom.js";
import { List, row } from "../list.js";
import { bitten, cellText, countMoves, exact, notation, read, write } from "../shape.js";
import { isBusy, run } from "../status.js";
import { remember } from "./ask.js";

/** @import {Probe} from "../api.js" */
/** @import {Records} from "../save.js" */
/** @import {Cell, Shape} from "../shape.js" */
/** @typedef {Probe["moves"][number]} Move */

/** Past either, the rest of the moves are not asked for. Each move repeats every line of the position. */
const MOST_MOVES = 100_000n;
const MOST_LENGTHS = 30_000_000n;
/** Of a result in the list. */
const MOST_LETTERS = 72;

/**
 * As the server sorts each part: the fastest win first, and the longest defence before the other losses.
 * @type {(a: Move, b: Move) => number}
 */
function byMerit(a, b) {
  if (a.outcome !== b.outcome) return a.outcome === "P" ? -1 : 1;
  return ((a.plies ?? 0) - (b.plies ?? 0)) * (a.outcome === "P" ? 1 : -1);
}

/**
 * A cell with `text`; if that is long, with the part where it starts to differ from `before`.
 * @param {string} text
 * @param {string} before
 */
function excerpt(text, before) {
  let differs = 0;
  while (differs < text.length && text[differs] === before[differs]) differs++;
  const start = text.lastIndexOf(",", Math.min(differs - MOST_LETTERS / 6, text.length - MOST_LETTERS)) + 1;
  const comma = text.indexOf(",", start + MOST_LETTERS);
  const shown = (start ? "…" : "") + (comma < 0 ? text.slice(start) : `${text.slice(start, comma)}…`);
  return html("td", { class: "wrapped", title: text }, ...breakable(shown));
}

export class MoveList {
  #list = new List();
  #count = html("span", { class: "faint" });
  #more = button("List all", () => this.#complete(), { hidden: true });
  root = html("section", { class: "card side" }, html("h2", {}, "Moves ", this.#count), this.#more, this.#list.root);
  /** @type {{probe: Probe, shape: Shape} | undefined} */
  #shown;
  #point;
  /** Whether the position has more moves than are ever listed or saved. */
  isCutShort = false;

  /** @param {(cell?: Cell) => void} point It gets the move that the user is on. */
  constructor(point) {
    this.#point = point;
  }

  clear() {
    this.#shown = undefined;
    this.#more.hidden = true;
    this.#count.textContent = "";
    this.#list.clear();
  }

  /** @param {Probe} probe */
  show(probe) {
    const { moves, more_moves: hasMore = false } = probe;
    const shape = read(probe.position);
    const total = countMoves(shape);
    this.#shown = { probe, shape };
    this.isCutShort =
      hasMore && (total === undefined || total > MOST_MOVES || total * BigInt(shape.lines.length) > MOST_LENGTHS);
    this.#more.hidden = !hasMore || this.isCutShort;
    const part = `${numeral(moves.length)} of ${total === undefined ? "infinitely many" : numeral(total)}`;
    const wins = probe.may_have_more_moves ? "are known to win" : "win";
    this.#count.textContent = hasMore ? `${part}, with all that ${wins}` : `${numeral(moves.length)}, best first`;

    const value = /** @type {const} */ (["plies", "grundy"]).find((name) => moves[0]?.[name] !== undefined);
    const headings = ["Bite", "Result", ...(value ? [value === "plies" ? "Plies left" : "Grundy"] : []), "Leaves"];
    const before = write(shape);
    /** @param {Move} step */
    const rowOf = (step) => {
      const cell = step.move.map(exact);
      const position = write(bitten(shape, cell));
      const isWon = step.outcome === "P";
      const element = row(
        link({ position, values: current().values }, cellText(cell)),
        html("td", { class: isWon ? "wins" : "faint" }, isWon ? "★ wins" : "loses"),
        ...(value ? [step[value] ?? ""] : []),
        excerpt(position, before),
      );
      element.addEventListener("click", () => remember(bitten(shape, cell)));
      for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, () => this.#point(cell));
      for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, () => this.#point());
      return element;
    };
    this.#list.show(headings, moves, rowOf, "Only the poison is left.");
  }

  /**
   * Every move, unless the list is cut short. There are none if the rest could not be had.
   * @returns {Promise<Records | undefined>}
   */
  async records() {
    const moves = this.#more.hidden ? this.#shown?.probe.moves : await this.#complete();
    /** @param {Move} step */
    const recordOf = (step) => [step.move.join(":"), notation(step.result), step.outcome, step.plies, step.grundy];
    return moves && [["move", "result", "outcome", "plies", "grundy"], ...moves.map(recordOf)];
  }

  #complete() {
    const shown = this.#shown;
    // The job that runs may be for the next position, and this one would stop it.
    if (!shown || isBusy()) return undefined;
    const query = { position: write(shown.shape), values: current().values };
    return run(async (signal) => {
      const moves = [...shown.probe.moves];
      let part = shown.probe;
      while (part.more_moves) {
        part = await get("probe", { ...query, skip: String(moves.length) }, signal);
        // As lists of lengths, the results of a tall position would fill the memory.
        moves.push(...part.moves.map((step) => ({ ...step, result: notation(step.result) })));
      }
      this.show({ ...shown.probe, moves: moves.sort(byMerit), more_moves: undefined });
      return moves;
    });
  }
}
