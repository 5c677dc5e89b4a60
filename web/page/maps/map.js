// A chart to pan and zoom, where a click or Enter opens a mark's position.

import { current, go, record } from "../address.js";
import { ARROWS, button, html, numeral } from "../dom.js";
import { SHARPNESS, Saver } from "../save.js";
import { listen } from "./gestures.js";
import { paint } from "./paint.js";
import { Viewport } from "./viewport.js";

/** @import {Chart} from "./chart.js" */

const HELP = "Click to open a position, drag to pan, and scroll or pinch to zoom. Keys: arrows, Enter, + and −.";
/** How many pixels from a dot the pointer may be. */
const REACH = 14;
const ZOOM_STEP = 2;
const PAN_STEP = 60;

export class ChartMap {
  #canvas = html("canvas");
  #ring = html("div", { class: "ring", hidden: true });
  #area = html("div", { class: "map", tabindex: 0, role: "application" }, this.#canvas, this.#ring);
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #saver = new Saver();
  /** @type {{name: string, chart: Chart, viewport: Viewport} | undefined} */
  #shown;
  /** @type {string | undefined} That of the chart on show, unless another was asked for since. */
  #key;
  #landmark = button("", () => this.#visitLandmark(), { hidden: true });
  /** The last mark that was pointed at. */
  #cursor = 0;
  /** Whether the ring is on it. Keys never act on a cursor that is not shown. */
  #hasCursor = false;
  #frame = 0;

  constructor() {
    const area = this.#area;
    const zoom = html(
      "div",
      { class: "joined" },
      button("−", () => this.#zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => this.#zoomIn(), { "aria-label": "Zoom in" }),
      button("Fit", () => this.#zoom(0)),
      this.#landmark,
    );
    const actions = html("div", { class: "actions" }, zoom, ...this.#saver.buttons);
    this.root = html("section", { class: "card main" }, area, this.#caption, actions);
    listen(area, {
      pan: (by) => this.#move((viewport) => viewport.pan(by)),
      zoom: (factor, at) => this.#zoom(factor, at),
      point: (at) => this.#point(at && this.#markAt(at)),
      choose: (at) => this.#open(this.#markAt(at)),
    });
    area.addEventListener("keydown", (event) => this.#press(event));
    area.addEventListener("focus", () => area.matches(":focus-visible") && this.#point(this.#startingMark()));
    area.addEventListener("blur", () => this.#point());
    new ResizeObserver(() => this.#paint()).observe(area);
    addEventListener("theme", () => this.#paint());
  }

  /**
   * Shows the chart that `make` gives, or keeps that of the same `key`, at the zoom that the address has.
   * @param {string} key It also names the saved files.
   * @param {AbortSignal} signal
   * @param {() => Promise<Chart>} make
   */
  async load(key, signal, make) {
    if (key === this.#key && this.#shown?.viewport.text === (current().zoom ?? "")) return;
    try {
      if (key !== this.#key) {
        this.#key = undefined;
        const chart = await make();
        this.#key = key;
        this.#shown = { name: key, chart, viewport: new Viewport(chart) };
        this.#cursor = 0;
      }
      if (this.#shown) this.#shown.viewport.text = current().zoom ?? "";
    } catch (error) {
      if (!signal.aborted) this.#shown = undefined;
      throw error;
    } finally {
      const chart = this.#shown?.chart;
      this.#area.setAttribute("aria-label", chart?.title ?? "No map");
      this.#landmark.hidden = !chart?.landmark;
      this.#landmark.textContent = chart?.landmark?.name ?? "";
      this.#hasCursor = false;
      this.#paint();
    }
  }

  #paint() {
    const area = this.#area;
    const shown = this.#shown;
    this.#canvas.hidden = !shown;
    if (shown && area.clientWidth) {
      paint(this.#canvas, [area.clientWidth, area.clientHeight], devicePixelRatio, shown.chart, shown.viewport);
    }
    area.classList.toggle("zoomed", !!shown && shown.viewport.zoom > 1);
    this.#point(this.#ringed());
    this.#offerFiles();
  }

  /** Both files hold what is in sight. */
  #offerFiles() {
    if (!this.#shown) return this.#saver.offer();
    const { name, chart, viewport } = this.#shown;
    const picture = async () => {
      const canvas = html("canvas");
      paint(canvas, [this.#area.clientWidth, this.#area.clientHeight], SHARPNESS, chart, viewport);
      return canvas;
    };
    const inSight = [...chart.marks.keys()].filter((index) => viewport.holds(chart.marks[index]));
    const isWhole = inSight.length === chart.marks.length;
    this.#saver.offer({
      name: viewport.text ? `${name} zoom ${viewport.text.replaceAll(".", "_")}` : name,
      part: isWhole ? "" : `${numeral(inSight.length)} of ${numeral(chart.marks.length)}`,
      picture,
      records: () => [chart.columns, ...inSight.map((index) => chart.record(index))],
    });
  }

  /** @param {(viewport: Viewport) => void} change */
  #move(change) {
    if (!this.#shown) return;
    change(this.#shown.viewport);
    // While another chart is on its way, the address is that one's.
    if (this.#key) record({ zoom: this.#shown.viewport.text });
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  /** On the cursor, or else on the mark nearest the middle: the middle itself may be empty. */
  #zoomIn() {
    const mark = this.#shown?.chart.marks[this.#ringed() ?? this.#middleMark()];
    if (!mark) return;
    this.#move((viewport) => {
      viewport.magnify(ZOOM_STEP);
      viewport.centreOn(mark);
    });
  }

  #visitLandmark() {
    const { landmark, marks = [] } = this.#shown?.chart ?? {};
    if (!landmark) return;
    this.#move((viewport) => viewport.closeIn(marks[landmark.index]));
    this.#point(landmark.index);
  }

  /** @param {number} index */
  #isInSight(index) {
    return !!this.#shown?.viewport.holds(this.#shown.chart.marks[index]);
  }

  /** The mark that the ring is seen on. */
  #ringed() {
    return this.#hasCursor && this.#isInSight(this.#cursor) ? this.#cursor : undefined;
  }

  #middleMark() {
    const middle = this.#shown?.viewport.spans.map((span) => span.toPixel(span.centre)) ?? [];
    return this.#cheapest((x, y) => Math.hypot(x - middle[0], y - middle[1])) ?? 0;
  }

  /** Where the cursor appears, so that the map need not move to it. */
  #startingMark() {
    return this.#isInSight(this.#cursor) ? this.#cursor : this.#middleMark();
  }

  /**
   * @param {number} factor
   * @param {number[]} [at]
   */
  #zoom(factor, at) {
    this.#move((viewport) => viewport.magnify(factor, at));
  }

  /** @param {number} [index] */
  #point(index) {
    this.#cursor = index ?? this.#cursor;
    this.#hasCursor = index !== undefined;
    this.#ring.hidden = true;
    this.#caption.replaceChildren(html("span", { class: "faint" }, this.#shown ? HELP : "There is no map to show."));
    if (!this.#shown || index === undefined) return;
    const { chart, viewport } = this.#shown;
    const [x, y] = viewport.pixelOf(chart.marks[index]);
    const [width, height] = viewport.spans.map((span) => Math.max(chart.isGrid ? span.scale : 0, 12));
    Object.assign(this.#ring.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    this.#ring.hidden = !this.#isInSight(index);
    this.#caption.replaceChildren(chart.describe(index));
  }

  /** @param {number} [index] */
  #open(index) {
    if (this.#shown && index !== undefined) go({ position: this.#shown.chart.position(index) });
  }

  /**
   * The mark of least finite cost.
   * @param {(x: number, y: number) => number} cost Of a mark's pixel.
   */
  #cheapest(cost) {
    if (!this.#shown) return undefined;
    const [across, down] = this.#shown.viewport.spans;
    const costs = this.#shown.chart.marks.map(({ x, y }) => cost(across.toPixel(x), down.toPixel(y)));
    const least = costs.reduce((a, b) => Math.min(a, b));
    return least < Infinity ? costs.indexOf(least) : undefined;
  }

  /** @param {number[]} at */
  #markAt(at) {
    if (!this.#shown?.viewport.spans.every((span, axis) => span.holds(at[axis]))) return undefined;
    const { chart, viewport } = this.#shown;
    const [wide, high] = viewport.spans.map((span) => (chart.isGrid ? Math.max(span.scale / 2, 1) : REACH));
    return this.#cheapest((x, y) => {
      const [across, down] = [Math.abs(x - at[0]), Math.abs(y - at[1])];
      return across <= wide && down <= high ? across ** 2 + down ** 2 : Infinity;
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.#shown || event.altKey || event.ctrlKey || event.metaKey) return;
    const { chart, viewport } = this.#shown;
    const step = ARROWS[event.key];
    const ringed = this.#ringed();
    if (event.key === "Enter") {
      this.#open(ringed);
    } else if (event.key === "+" || event.key === "=") {
      this.#zoomIn();
    } else if (event.key === "-" || event.key === "0") {
      this.#zoom(event.key === "-" ? 1 / ZOOM_STEP : 0);
    } else if (step && event.shiftKey) {
      this.#move(() => viewport.pan(step.map((way) => -way * PAN_STEP)));
    } else if (step) {
      const next = ringed === undefined ? this.#startingMark() : this.#neighbour(ringed, step);
      this.#move(() => viewport.reveal(chart.marks[next]));
      this.#point(next);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * The nearest mark that way. On a grid it keeps to its row or column where it can.
   * @param {number} index
   * @param {number[]} step
   */
  #neighbour(index, step) {
    if (!this.#shown) return index;
    const { chart, viewport } = this.#shown;
    const from = viewport.pixelOf(chart.marks[index]);
    const next = this.#cheapest((x, y) => {
      const [ahead, aside] = step[0] ? [(x - from[0]) * step[0], y - from[1]] : [(y - from[1]) * step[1], x - from[0]];
      return ahead > 0 ? ahead + Math.abs(aside) * (chart.isGrid ? 1e3 : 1e-9) : Infinity;
    });
    return next ?? index;
  }
}
