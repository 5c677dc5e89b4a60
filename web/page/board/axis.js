// Chooses which rows or columns of a long side to draw. A break stands for each run of the others.

import { INFINITE } from "../shape.js";

/** @typedef {{first: bigint, isBreak: boolean}} Place */

/** A side up to this long is drawn whole. */
const MOST_WHOLE = 50n;
/** Of a longer one, the first lines are always drawn. */
const FIRST = 5n;
const MOST_SHOWN = 32;
/** How many neighbours are shown on each side of a line that matters. */
const REACH = 2n;

/**
 * @param {bigint} size
 * @param {bigint[]} marks The lines that matter, the most important first.
 * @param {bigint[]} opened Lines that are shown however many there are.
 * @returns {Place[]}
 */
export function places(size, marks, opened) {
  /** @type {Set<bigint>} */
  const shown = new Set();
  for (let line = 1n; line <= (size <= MOST_WHOLE ? size : FIRST); line++) shown.add(line);
  const centres = [1n, size, ...marks].filter((line) => line !== INFINITE);
  for (let reach = 0n; reach <= REACH; reach++) {
    for (const line of centres.flatMap((centre) => [centre - reach, centre + reach])) {
      if (line >= 1n && line <= size && shown.size < MOST_SHOWN) shown.add(line);
    }
  }
  for (const line of opened) if (line <= size) shown.add(line);
  const lines = [...shown].sort((a, b) => Number(a - b));
  return lines.flatMap((line, index) => {
    const hidden = (lines[index + 1] ?? size + 1n) - line - 1n;
    return [{ first: line, isBreak: false }, ...(hidden ? [{ first: line + 1n, isBreak: hidden > 1n }] : [])];
  });
}
