// Paints a chart with its title, legend and axes, so that a saved picture explains itself.

import { colour } from "../theme.js";

/** @import {Chart} from "./chart.js" */
/** @import {Viewport} from "./viewport.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const FONT = "system-ui, sans-serif";
const [MARGIN, LINE, FOOT] = [12, 20, 46];

/**
 * Also tells `viewport` where the plot is.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} size In pixels of the page.
 * @param {number} sharpness
 * @param {Chart} chart
 * @param {Viewport} viewport
 */
export function paint(canvas, [width, height], sharpness, chart, viewport) {
  [canvas.width, canvas.height] = [Math.round(width * sharpness), Math.round(height * sharpness)];
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(sharpness, sharpness);
  pen.fillStyle = colour("card");
  pen.fillRect(0, 0, width, height);
  pen.textBaseline = "middle";
  const top = paintHeading(pen, chart, width);
  const widest = chart.rowNames?.at(-1) ?? String(viewport.spans[1].most * 10);
  const left = MARGIN + LINE + 10 + pen.measureText(widest).width;
  const size = [width - left - MARGIN, height - top - FOOT];
  viewport.place([left, top], size);
  // A small grid would float in the middle, far from its axes.
  viewport.place(
    [left, top],
    viewport.spans.map((span) => Math.min(span.pixels, span.extent * span.scale)),
  );
  paintAxes(pen, chart, viewport);
  pen.beginPath();
  pen.rect(left, top, viewport.spans[0].pixels, viewport.spans[1].pixels);
  pen.clip();
  chart.kinds.forEach((_, kind) => paintMarks(pen, chart, viewport, kind));
}

/**
 * @param {Pen} pen
 * @param {Chart} chart
 * @param {number} width
 * @returns {number} Where it ends.
 */
function paintHeading(pen, { title, kinds, marks, isGrid }, width) {
  let [x, y] = [MARGIN, MARGIN + 8];
  /** @param {number} wide */
  const take = (wide) => {
    if (x + wide > width && x > MARGIN) [x, y] = [MARGIN, y + LINE];
    return (x += wide) - wide;
  };
  [pen.font, pen.fillStyle] = [`600 15px ${FONT}`, colour("ink")];
  for (const word of title.split(" ")) pen.fillText(word, take(pen.measureText(`${word} `).width), y);
  [x, y, pen.font] = [MARGIN, y + LINE + 4, `12px ${FONT}`];
  for (const kind of kinds.filter((_, index) => marks.some((mark) => mark.kind === index))) {
    const left = take(pen.measureText(kind.name).width + 32);
    pen.fillStyle = colour(kind.colour);
    pen.beginPath();
    pen.roundRect(left, y - 6, 11, 11, isGrid ? 2 : 6);
    pen.fill();
    pen.fillStyle = colour("faint");
    pen.fillText(kind.name, left + 16, y);
  }
  return y + LINE;
}

/**
 * @param {Pen} pen
 * @param {Chart} chart
 * @param {Viewport} viewport
 */
function paintAxes(pen, { axes, isGrid, rowNames }, { spans: [across, down] }) {
  const [ink, rule, bottom] = [colour("faint"), colour("line"), down.start + down.pixels];
  const [xs, ys] = [
    across.ticks(pen.measureText(String(across.most)).width + (isGrid ? 10 : 44), isGrid),
    down.ticks(isGrid ? 15 : 40, isGrid),
  ];
  pen.fillStyle = rule;
  for (const x of isGrid ? [] : xs) pen.fillRect(Math.round(across.toPixel(x)), down.start, 1, down.pixels);
  for (const y of isGrid ? [] : ys) pen.fillRect(across.start, Math.round(down.toPixel(y)), across.pixels, 1);
  [pen.fillStyle, pen.textAlign] = [ink, "right"];
  for (const y of ys) pen.fillText(rowNames?.[y] ?? String(y), across.start - 7, down.toPixel(y));
  pen.textAlign = "center";
  for (const x of xs) pen.fillText(String(x), across.toPixel(x), bottom + 13);
  pen.fillText(axes[0], across.start + across.pixels / 2, bottom + 33);
  pen.save();
  pen.translate(MARGIN + 6, down.start + down.pixels / 2);
  pen.rotate(-Math.PI / 2);
  pen.fillText(axes[1], 0, 0);
  pen.restore();
}

/**
 * Later kinds are the rarer ones, so they go on top.
 * @param {Pen} pen
 * @param {Chart} chart
 * @param {Viewport} viewport
 * @param {number} kind
 */
function paintMarks(pen, { kinds, marks, isGrid, label }, { spans: [across, down] }, kind) {
  const fill = colour(kinds[kind].colour);
  const [red, green, blue] = fill.match(/\d+/g)?.map(Number) ?? [];
  const ink = 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#1c1714" : "#fff";
  const gap = Math.min(across.scale, down.scale) > 7 ? 1.5 : 0;
  const dot = Math.max(3, Math.min(0.8 * Math.max(across.scale, down.scale), 9));
  const [width, height] = [across, down].map((span) => (isGrid ? Math.max(1, span.scale - gap) : dot));
  // Far out, hundreds of marks share a pixel.
  const painted = new Set();
  pen.font = `11px ${FONT}`;
  marks.forEach((mark, index) => {
    const [x, y] = [across.toPixel(mark.x), down.toPixel(mark.y)];
    const isInSight = Math.abs(x - across.start - across.pixels / 2) < across.pixels / 2 + width;
    const pixel = 8192 * Math.round(x) + Math.round(y);
    if (mark.kind !== kind || !isInSight || y < down.start - height || y > down.start + down.pixels + height) return;
    if (painted.has(pixel)) return;
    painted.add(pixel);
    pen.fillStyle = fill;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, isGrid ? 2 * gap : dot);
    pen.fill();
    const text = height >= 12 && label?.(index);
    pen.fillStyle = ink;
    if (text && pen.measureText(text).width < width - 1) pen.fillText(text, x, y + 0.5);
  });
}
