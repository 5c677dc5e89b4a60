// A chart to pan and zoom, where a click or Enter opens a mark's position.

import { go } from "../address.js";
import { ARROWS, button, html } from "../dom.js";
import { SHARPNESS, Saver } from "../save.js";
import { listen } from "./gestures.js";
import { paint } from "./paint.js";
import { Viewport } from "./viewport.js";

/** @import {Chart} from "./chart.js" */

const HELP = "Click to open a position, drag to pan, and scroll or pinch to zoom. Keys: arrows, Enter, + and −.";
/** How many pixels from a dot the pointer may be. */
const REACH = 14;
const [ZOOM_STEP, PAN_STEP] = [2, 60];

export class ChartMap {
  #canvas = html("canvas");
  #ring = html("div", { class: "ring", hidden: true });
  #area = html("div", { class: "map", tabindex: 0, role: "application" }, this.#canvas, this.#ring);
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #saver = new Saver();
  /** @type {{key: string, chart: Chart, viewport: Viewport} | undefined} */
  #shown;
  #cursor = 0;
  #frame = 0;

  constructor() {
    const area = this.#area;
    const zoom = html(
      "div",
      { class: "joined" },
      button("−", () => this.#zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => this.#zoom(ZOOM_STEP), { "aria-label": "Zoom in" }),
      button("Fit", () => this.#zoom(0)),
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
    area.addEventListener("focus", () => area.matches(":focus-visible") && this.#point(this.#cursor));
    area.addEventListener("blur", () => this.#point());
    new ResizeObserver(() => this.#paint()).observe(area);
    addEventListener("theme", () => this.#paint());
  }

  /**
   * Shows the chart that `make` gives, unless that of the same `key` is on show: that keeps its zoom.
   * @param {string} key It also names the saved files.
   * @param {AbortSignal} signal
   * @param {() => Promise<Chart>} make
   */
  async load(key, signal, make) {
    if (key === this.#shown?.key) return;
    try {
      const chart = await make();
      const viewport = new Viewport(chart);
      [this.#shown, this.#cursor] = [{ key, chart, viewport }, 0];
      const picture = async () => {
        const canvas = html("canvas");
        paint(canvas, [this.#area.clientWidth, this.#area.clientHeight], SHARPNESS, chart, viewport);
        return canvas;
      };
      this.#saver.offer({ name: key, picture, records: chart.records });
    } catch (error) {
      if (signal.aborted) throw error;
      this.#shown = undefined;
      this.#saver.offer();
      throw error;
    } finally {
      this.#area.setAttribute("aria-label", this.#shown?.chart.title ?? "No map");
      this.#paint();
    }
  }

  #paint() {
    const [area, shown] = [this.#area, this.#shown];
    this.#canvas.hidden = !shown;
    if (shown && area.clientWidth) {
      paint(this.#canvas, [area.clientWidth, area.clientHeight], devicePixelRatio, shown.chart, shown.viewport);
    }
    area.classList.toggle("zoomed", !!shown && shown.viewport.zoom > 1);
    this.#point(area.matches(":focus-visible") ? this.#cursor : undefined);
  }

  /** @param {(viewport: Viewport) => void} change */
  #move(change) {
    if (this.#shown) change(this.#shown.viewport);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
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
    this.#ring.hidden = true;
    this.#caption.replaceChildren(html("span", { class: "faint" }, this.#shown ? HELP : "There is no map to show."));
    if (!this.#shown || index === undefined) return;
    const { chart, viewport } = this.#shown;
    const [x, y] = viewport.pixelOf(chart.marks[index]);
    const [width, height] = viewport.spans.map((span) => Math.max(chart.isGrid ? span.scale : 0, 12));
    Object.assign(this.#ring.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    this.#ring.hidden = !viewport.spans[0].holds(x) || !viewport.spans[1].holds(y);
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
    const [step, from] = [ARROWS[event.key], viewport.pixelOf(chart.marks[this.#cursor])];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[event.key];
    if (event.key === "Enter") {
      this.#open(this.#cursor);
    } else if (factor !== undefined) {
      this.#zoom(factor, from);
    } else if (step && event.shiftKey) {
      this.#move(() => viewport.pan(step.map((way) => -way * PAN_STEP)));
    } else if (step) {
      // A grid's cursor keeps to its row or column where it can.
      const next = this.#cheapest((x, y) => {
        const [ahead, aside] = step[0]
          ? [(x - from[0]) * step[0], y - from[1]]
          : [(y - from[1]) * step[1], x - from[0]];
        return ahead > 0 ? ahead + Math.abs(aside) * (chart.isGrid ? 1e3 : 1e-9) : Infinity;
      });
      this.#cursor = next ?? this.#cursor;
      this.#move(() => viewport.reveal(chart.marks[this.#cursor]));
    } else {
      return;
    }
    event.preventDefault();
  }
}
