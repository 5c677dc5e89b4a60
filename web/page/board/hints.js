// What an answer of the server says of each bite, and the words for it.

import { counted } from "../dom.js";
import { bitten, cellText, eaten, exact, isPoison, write } from "../shape.js";

/** @import {Evaluation, Probe} from "../api.js" */
/** @import {Cell, Shape} from "../shape.js" */

export class Hints {
  #listed;
  #isOpen;

  /** @param {Probe} probe */
  constructor(probe) {
    this.winning = probe.winning_moves.map((step) => step.move.map(exact));
    // Only a bite in the first of infinite rows, or columns, can be a winning move that is not known.
    const axis = typeof probe.position === "string" ? 1 : 0;
    this.#isOpen = (/** @type {Cell} */ cell) => probe.may_have_more_moves === true && String(cell[axis]) === "1";
    this.#listed = new Map(probe.moves.map((step) => [String(step.move), step]));
  }

  /**
   * The position that a bite leaves. A list that is cut short still has every winning move that is known.
   * @param {Cell} cell
   * @returns {Evaluation | undefined}
   */
  after(cell) {
    return this.#listed.get(String(cell)) ?? (this.#isOpen(cell) ? undefined : { outcome: "N" });
  }
}

/**
 * As in ", in 9 plies".
 * @param {Evaluation} found
 */
export function valueText({ plies, grundy }, more = "") {
  if (grundy !== undefined) return `; Grundy value ${String(grundy).replace("omega", "ω")}`;
  return plies ? `, in ${counted(plies, `${more}ply`, `${more}plies`)}` : "";
}

/**
 * @param {Shape} shape
 * @param {Cell} cell
 * @param {Hints} [hints]
 */
export function describeBite(shape, cell, hints) {
  if (isPoison(cell)) return "The poison. Whoever is left with it loses.";
  const cells = eaten(shape, cell);
  const eats = `${cellText(cell)} eats ${cells === undefined ? "infinitely many cells" : counted(cells, "cell")}`;
  const found = hints?.after(cell);
  const fate = found?.outcome === "P" ? "★ The player who bites wins" : "The other player then wins";
  return `${eats}. ${found ? `${fate}${valueText(found, "more ")}. ` : ""}It leaves ${write(bitten(shape, cell))}.`;
}
