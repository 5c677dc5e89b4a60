// Positions and bites, in exact arithmetic. The page knows the rules; who wins, it always asks.

/** @import {Nested, Whole} from "./api.js" */

/** @typedef {bigint[]} Cell Its coordinates, from 1. */
/** @typedef {{at: bigint[], length: bigint}} Line A row, or in a box, the cells along its last side. */
/** @typedef {{lines: Line[], turned: boolean}} Shape If it is turned, its lines are columns. */
/** @typedef {{at: bigint[], corners: [row: bigint, col: bigint][]}} Slice A flat diagram, by its corners from the top. */

export const INFINITE = 2n ** 64n - 1n;
const LONGEST = 10n ** 18n;
/** More rows than this are written with exponents. */
const MOST_PLAIN_ROWS = 24;

/** @param {Whole} whole */
export const exact = (whole) => (whole === "inf" ? INFINITE : BigInt(whole));

/** @param {Cell | Whole[]} cell */
export const cellText = (cell) => `(${cell.join(",")})`;

/**
 * Whether a bite at `bite` eats `cell`.
 * @param {Cell} bite
 * @param {Cell} cell
 */
export const reaches = (bite, cell) => bite.every((least, axis) => cell[axis] >= least);

/** @param {Cell} cell */
export const isPoison = (cell) => cell.every((along) => along === 1n);

/** @param {Shape} shape */
export const isOver = ({ lines }) => lines.length === 1 && lines[0].length === 1n;

/**
 * How many coordinates a cell has.
 * @param {Shape} shape
 */
export const axesOf = ({ lines }) => lines[0].at.length + 1;

/**
 * @param {Nested} position As the server gives it.
 * @returns {Shape}
 */
export function read(position) {
  /** @type {(nested: Nested, at: bigint[]) => Line[]} */
  const linesOf = (nested, at) =>
    Array.isArray(nested)
      ? nested.flatMap((inner, index) => linesOf(inner, [...at, BigInt(index + 1)]))
      : [{ at, length: exact(/** @type {Whole} */ (nested)) }].filter((line) => line.length > 0n);
  if (typeof position !== "string") return { lines: linesOf(position, []), turned: false };
  const runs = position.replace("cols:", "").split(",");
  const lengths = runs.map((run) => run.split("^")).flatMap(([length, times = 1]) => Array(Number(times)).fill(length));
  return { lines: linesOf(lengths, []), turned: true };
}

/**
 * A notation that the server reads.
 * @param {Shape} shape
 */
export function write({ lines, turned }) {
  if (lines[0].at.length > 1) return nestedLists(lines);
  return (turned ? "cols:" : "") + rowsText(lines.map(({ length }) => (length === INFINITE ? "inf" : length)));
}

/**
 * As `write` after `read`, but quick enough for thousands of tall positions.
 * @param {Nested} position As the server gives it, or a notation already.
 */
export function notation(position) {
  if (!Array.isArray(position)) return String(position);
  return Array.isArray(position[0]) ? write(read(position)) : rowsText(position);
}

/** @param {(Whole | bigint)[]} lengths */
function rowsText(lengths) {
  if (lengths.length <= MOST_PLAIN_ROWS) return lengths.join();
  const runs = [];
  let start = 0;
  for (let end = 1; end <= lengths.length; end++) {
    if (lengths[end] === lengths[start]) continue;
    runs.push(end - start > 1 ? `${lengths[start]}^${end - start}` : lengths[start]);
    start = end;
  }
  return runs.join();
}

/**
 * The heights of a box. Zeros fill its base, since lists of one depth must be equally long.
 * @param {Line[]} lines
 */
function nestedLists(lines) {
  const heights = new Map(lines.map(({ at, length }) => [String(at), length]));
  const base = lines[0].at.map((_, axis) => Math.max(...lines.map(({ at }) => Number(at[axis]))));
  // A list of one list would be read as a board.
  base[0] = Math.max(base[0], 2);
  /** @type {(at: number[]) => string} */
  const nest = (at) =>
    at.length === base.length
      ? String(heights.get(String(at)) ?? 0)
      : `[${Array.from({ length: base[at.length] }, (_, index) => nest([...at, index + 1]))}]`;
  return nest([]);
}

/**
 * @param {Line[]} lines
 * @param {(line: Line) => unknown} key
 */
function groups(lines, key) {
  return [...Map.groupBy(lines, key).values()];
}

/**
 * What `cell` leaves of each line.
 * @param {Shape} shape
 * @param {Cell} cell
 */
function cut({ lines, turned }, cell) {
  const at = turned ? [cell[1]] : cell.slice(0, -1);
  const left = cell[turned ? 0 : at.length] - 1n;
  return lines.map((line) => (reaches(at, line.at) && line.length > left ? { at: line.at, length: left } : line));
}

/**
 * @param {Shape} shape
 * @param {Cell} cell
 * @returns {Shape}
 */
export function bitten(shape, cell) {
  return { ...shape, lines: cut(shape, cell).filter((line) => line.length > 0n) };
}

/**
 * How many cells a bite eats, which is 0 off the board; `undefined` for infinitely many.
 * @param {Shape} shape
 * @param {Cell} cell
 */
export function eaten(shape, cell) {
  const changes = cut(shape, cell).map((line, index) => [shape.lines[index].length, line.length]);
  if (changes.some(([before, after]) => before === INFINITE && after !== INFINITE)) return undefined;
  return changes.reduce((cells, [before, after]) => cells + before - after, 0n);
}

/**
 * @param {Shape} shape
 * @param {Cell} cell
 */
export function isLegal(shape, cell) {
  const fits = cell.length === axesOf(shape) && cell.every((along) => along >= 1n && along <= LONGEST);
  return fits && !isPoison(cell) && eaten(shape, cell) !== 0n;
}

/**
 * @param {Shape} shape
 * @returns {bigint | undefined} Nothing for infinitely many.
 */
export function countMoves({ lines }) {
  return lines[0].length === INFINITE ? undefined : lines.reduce((cells, line) => cells + line.length, -1n);
}

/**
 * The bites of the last cell of the first line, and of the last line, where those have one.
 * @param {Shape} shape
 * @returns {Cell[]}
 */
export function smallestBites(shape) {
  const ends = new Set([shape.lines[shape.lines.length - 1], shape.lines[0]]);
  const cells = [...ends].map(({ at, length }) => (shape.turned ? [length, ...at] : [...at, length]));
  return cells.filter((cell) => isLegal(shape, cell));
}

/**
 * Gives the line `at` this length. Other lines give way, so that it is still a position.
 * @param {Shape} shape It is not turned.
 * @param {bigint[]} at
 * @param {bigint} wanted
 * @returns {Shape}
 */
export function resized(shape, at, wanted) {
  const least = isPoison(at) ? 1n : 0n;
  const length = wanted < least ? least : wanted > LONGEST ? LONGEST : wanted;
  const lines = new Map(cut(shape, [...at, length + 1n]).map((line) => [String(line.at), line]));
  /** @type {(start: bigint[]) => void} */
  const support = (start) => {
    if (start.length < at.length) for (let next = 1n; next <= at[start.length]; next++) support([...start, next]);
    else if ((lines.get(String(start))?.length ?? 0n) < length) lines.set(String(start), { at: start, length });
  };
  support([]);
  /** @type {(a: Line, b: Line) => number} */
  const inOrder = (a, b) => a.at.reduce((order, along, axis) => order || Number(along - b.at[axis]), 0);
  return { ...shape, lines: [...lines.values()].filter((line) => line.length > 0n).sort(inOrder) };
}

/**
 * A board is one slice. A box has one for each choice of all coordinates but the last two.
 * @param {Shape} shape
 * @returns {Slice[]}
 */
export function slices({ lines, turned }) {
  return groups(lines, (line) => String(line.at.slice(0, -1))).map((rows) => {
    /** @type {Slice["corners"]} */
    const corners = rows.flatMap(({ length }, index) =>
      rows[index + 1]?.length === length ? [] : [[BigInt(index + 1), length]],
    );
    return { at: rows[0].at.slice(0, -1), corners: turned ? corners.reverse().map(([a, b]) => [b, a]) : corners };
  });
}
