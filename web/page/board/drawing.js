// Draws a position as SVG: a board as one diagram, and a box as a row of them.

import { INFINITE, cellText, isPoison, slices } from "../shape.js";
import { places } from "./axis.js";
import { part } from "./stage.js";

/** @import {Cell, Shape, Slice} from "../shape.js" */
/** @import {Place} from "./axis.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Hints} from "./hints.js" */

/** @typedef {{cell: Cell, element: SVGElement, x: number, y: number, breaks: boolean[]}} Tile Breaks are by row, column. */
/** @typedef {{at: bigint[], length: bigint, element: SVGElement}} Handle */
/** @typedef {{stage: Stage, tiles: Tile[], handles: Handle[], size: number}} Drawing */
/**
 * @typedef {object} Style
 * @property {number} width The pixels that there is room for.
 * @property {number} [size] The side of a cell, if it may not be chosen to fit.
 * @property {Hints} [hints]
 * @property {boolean} hasHandles
 * @property {bigint[][]} opened The rows, and the columns, that breaks may not hide.
 */

const LARGEST_CELL = 60;
const LARGEST_BOX_CELL = 44;
/** The height of what stands over and under the board. */
const AROUND = 420;
const DIGIT = 7;
const HEADING = 24;
/** The slices of a box that do not fit in so many are left out. */
const MOST_TILES = 4000;
const STAR = "M0-1 .26-.36.95-.31.43.14.59.81 0 .45-.59.81-.43.14-.95-.31-.26-.36Z";
const CROSS = "M-.7-.7.7.7M.7-.7-.7.7";

/** @param {bigint} length */
const lengthText = (length) => (length === INFINITE ? "∞" : String(length));

/** @param {Place[]} axis */
const mostDigits = (axis) => String(axis.findLast((place) => !place.isBreak)?.first).length;

/**
 * @param {Stage} stage
 * @param {Shape} shape
 * @param {Style} style
 * @returns {Drawing}
 */
export function draw(stage, shape, style) {
  const all = slices(shape);
  const isBox = all[0].at.length > 0;
  const [rows, cols] = [0, 1].map((axis) => {
    const ends = all.flatMap((slice) => slice.corners.map((corner) => corner[axis]));
    const winning = style.hints?.winning.map((cell) => cell[cell.length - 2 + axis]) ?? [];
    const longest = ends.reduce((a, b) => (a > b ? a : b));
    return places(longest, [...winning, ...ends], style.opened[axis]);
  });
  const shown = all.slice(0, Math.ceil(MOST_TILES / (rows.length * cols.length)));
  const left = DIGIT * mostDigits(rows) + 10;
  const right = DIGIT * Math.max(...shown[0].corners.map(([, length]) => lengthText(length).length)) + 34;
  const least = matchMedia("(pointer: coarse)").matches ? 26 : 16;
  const fitting = Math.min(
    (style.width - left - right) / cols.length,
    Math.max(innerHeight / 2, innerHeight - AROUND) / rows.length,
  );
  const size = style.size ?? Math.floor(Math.max(least, Math.min(fitting, isBox ? LARGEST_BOX_CELL : LARGEST_CELL)));
  const isSlanted = mostDigits(cols) > 2 && DIGIT * mostDigits(cols) > size;
  const top = (isSlanted ? 0.9 * DIGIT * mostDigits(cols) + 12 : 20) + (isBox ? HEADING : 0);
  const width = left + cols.length * size + right;
  const height = top + rows.length * size + (style.hasHandles ? Math.min(size, 30) : 0) + (isBox ? 12 : 2);
  const across = Math.max(1, Math.min(shown.length, Math.floor(style.width / width)));
  const bottom = height * Math.ceil(shown.length / across);

  /** @type {Drawing} */
  const drawing = { stage, tiles: [], handles: [], size };
  shown.forEach((slice, index) => {
    const [x, y] = [(index % across) * width + left, Math.floor(index / across) * height + top];
    const name = `Slice ${cellText([...slice.at.map(String), "·", "·"])}`;
    if (isBox) stage.put(part("text", { class: "heading", x, y: y - top + HEADING / 2 }, name));
    labelColumns(drawing, cols, [x, y], isSlanted, slice.corners[0][1]);
    drawSlice(drawing, slice, [rows, cols], [x, y], style);
  });
  if (all.length > shown.length) {
    stage.put(part("text", { class: "heading", x: left, y: bottom + 8 }, `and ${all.length - shown.length} more`));
  }
  stage.finish(width * across, bottom + (all.length > shown.length ? HEADING : 0));
  return drawing;
}

/**
 * @param {Drawing} drawing
 * @param {Place[]} cols
 * @param {number[]} origin
 * @param {boolean} isSlanted
 * @param {bigint} last
 */
function labelColumns({ stage, size }, cols, [left, top], isSlanted, last) {
  cols.forEach(({ first, isBreak }, index) => {
    const isCrowded = !isSlanted && size < 20 && first > 9n && first % 2n === 1n;
    if (isBreak || isCrowded || first > last) return;
    const [x, y] = [left + (index + 0.5) * size, top - 9];
    const transform = isSlanted && `rotate(-60 ${x} ${y})`;
    stage.put(part("text", { class: isSlanted ? "label" : "label middle", x, y, transform }, String(first)));
  });
}

/**
 * @param {Drawing} drawing
 * @param {Slice} slice
 * @param {Place[][]} axes
 * @param {number[]} origin
 * @param {Style} style
 */
function drawSlice(drawing, { at, corners }, [rows, cols], [left, top], { hints, hasHandles }) {
  const { stage, size } = drawing;
  let y = top;
  for (const row of rows) {
    const length = corners.find(([last]) => last >= row.first)?.[1];
    if (length === undefined) break;
    let x = left;
    for (const col of cols.filter((col) => col.first <= length)) {
      drawTile(drawing, [...at, row.first, col.first], [row.isBreak, col.isBreak], [x, y], hints);
      x += size;
    }
    if (!row.isBreak) {
      stage.put(part("text", { class: "label end", x: left - 7, y: y + size / 2 }, String(row.first)));
      if (hasHandles && length !== INFINITE) drawHandle(drawing, [...at, row.first], length, [x, y, size]);
      else stage.put(part("text", { class: "length", x: x + 8, y: y + size / 2 }, lengthText(length)));
    }
    y += size;
  }
  if (hasHandles) drawHandle(drawing, [...at, corners[corners.length - 1][0] + 1n], 0n, [left, y, Math.min(size, 30)]);
}

/**
 * @param {Drawing} drawing
 * @param {Cell} cell
 * @param {boolean[]} breaks
 * @param {number[]} origin
 * @param {Hints} [hints]
 */
function drawTile({ stage, tiles, size }, cell, breaks, [x, y], hints) {
  const gap = size < 24 ? 0.75 : 1.5;
  const side = size - 2 * gap;
  const parts = [part("rect", { x: x + gap, y: y + gap, width: side, height: side, rx: size / 8 })];
  /** @type {(d: string, scale: number, centre?: number) => unknown} */
  const mark = (d, scale, centre = 0.5) =>
    parts.push(
      part("path", { d, transform: `translate(${x + centre * size} ${y + centre * size}) scale(${scale * size})` }),
    );
  const isBreak = breaks.includes(true);
  const found = isBreak || isPoison(cell) ? undefined : hints?.after(cell);
  const kind = isBreak ? "break" : isPoison(cell) ? "poison" : found?.outcome === "P" ? "winning" : "plain";
  const value = String(found?.plies ?? found?.grundy ?? "");
  const hasValue = value !== "" && size >= DIGIT * value.length + 22;
  const [down, across] = breaks.map(Number);
  if (hasValue) parts.push(part("text", { class: "end", x: x + size - 5, y: y + size - 10 }, value));
  if (isBreak) mark([-1, 0, 1].map((step) => `M${step * across} ${step * down}h0`).join(""), 0.22);
  if (kind === "poison") mark(CROSS, 0.26);
  if (kind === "winning") mark(STAR, hasValue ? 0.24 : 0.34, hasValue ? 0.42 : 0.5);
  const element = stage.put(part("g", { class: `tile ${kind}`, "data-cell": !isBreak && String(cell) }, ...parts));
  tiles.push({ cell, element, x, y, breaks });
}

/**
 * A grip with the row's length. That of length 0 adds a row.
 * @param {Drawing} drawing
 * @param {bigint[]} at
 * @param {bigint} length
 * @param {number[]} box
 */
function drawHandle({ stage, handles }, at, length, [x, y, height]) {
  const text = length ? String(length) : "+";
  const [middle, half] = [y + height / 2, Math.min(7, height / 4)];
  const grip = part(
    "g",
    { class: length ? "handle" : "handle control", "data-row": String(at) },
    part("rect", { class: "control", x: x + 1, y: y + 1, width: DIGIT * text.length + 30, height: height - 2, rx: 5 }),
    part("path", { class: "control", d: `M${x + 8} ${middle - half}v${2 * half}m4 0v${-2 * half}` }),
    part("text", { class: "length", x: x + 19, y: middle }, text),
    part("title", {}, length ? "Drag to change this row" : "Drag or click to add a row"),
  );
  handles.push({ at, length, element: stage.put(grip) });
}
