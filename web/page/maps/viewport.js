// The part of a chart that is in sight.

/** The most pixels for one unit. */
const LARGEST_UNIT = 64;
/** Enough pixels for one unit to tell each mark from the next. */
const CLEAR_UNIT = 12;

/** One direction of the plane. */
class Span {
  /** The first pixel of the plot, and how many it has. */
  start = 0;
  pixels = 1;
  /** Pixels a unit. */
  scale = 1;

  /**
   * @param {number[]} values
   * @param {boolean} isPadded
   * @param {number} sign -1 if values rise as pixels fall.
   */
  constructor(values, isPadded, sign) {
    this.least = values.reduce((a, b) => Math.min(a, b));
    this.most = values.reduce((a, b) => Math.max(a, b));
    this.extent = (this.most - this.least + 1) * (isPadded ? 1.06 : 1);
    this.centre = (this.least + this.most) / 2;
    this.sign = sign;
  }

  /** @param {number} value */
  toPixel(value) {
    return this.start + this.pixels / 2 + (value - this.centre) * this.scale * this.sign;
  }

  /** @param {number} pixel */
  toValue(pixel) {
    return this.centre + ((pixel - this.start - this.pixels / 2) / this.scale) * this.sign;
  }

  /** @param {number} pixel */
  holds(pixel) {
    return pixel >= this.start && pixel <= this.start + this.pixels;
  }

  /**
   * Centres on `value`, as far as the chart still fills the plot.
   * @param {number} value
   */
  look(value) {
    const [middle, slack] = [(this.least + this.most) / 2, Math.max(0, this.extent - this.pixels / this.scale) / 2];
    this.centre = Math.min(Math.max(value, middle - slack), middle + slack);
  }

  /** @param {number} zoom */
  rescale(zoom) {
    this.scale = Math.min((zoom * this.pixels) / this.extent, LARGEST_UNIT);
  }

  /**
   * Round values in sight, at least this many pixels apart.
   * @param {number} apart
   * @param {boolean} staysWithin Whether there are none beyond the marks.
   */
  ticks(apart, staysWithin) {
    const power = 10 ** Math.max(0, Math.floor(Math.log10(apart / this.scale)));
    const step = power * ([1, 2, 5].find((digit) => digit * power * this.scale >= apart) ?? 10);
    const half = this.pixels / this.scale / 2;
    const from = Math.max(this.centre - half, staysWithin ? this.least : 0);
    const to = Math.min(this.centre + half, staysWithin ? this.most : Infinity);
    const first = Math.ceil(from / step);
    return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
  }
}

export class Viewport {
  zoom = 1;

  /** @param {import("./chart.js").Chart} chart */
  constructor({ marks, isGrid }) {
    const [xs, ys] = [marks.map((mark) => mark.x), marks.map((mark) => mark.y)];
    this.spans = [new Span(xs, !isGrid, 1), new Span(ys, !isGrid, isGrid ? 1 : -1)];
  }

  /**
   * @param {number[]} corner Of the plot, in pixels.
   * @param {number[]} size
   */
  place(corner, size) {
    this.spans.forEach((span, axis) => {
      [span.start, span.pixels] = [corner[axis], Math.max(1, size[axis])];
      span.rescale(this.zoom);
      span.look(span.centre);
    });
  }

  /** @param {number[]} pixels How far the chart moves. */
  pan(pixels) {
    this.spans.forEach((span, axis) => span.look(span.centre - (pixels[axis] / span.scale) * span.sign));
  }

  /**
   * @param {number} factor
   * @param {number[]} [fixed] The pixel that stays where it is; by default the middle.
   */
  magnify(factor, fixed = this.spans.map((span) => span.toPixel(span.centre))) {
    const closest = Math.max(...this.spans.map((span) => (LARGEST_UNIT * span.extent) / span.pixels));
    this.zoom = Math.max(1, Math.min(this.zoom * factor, closest));
    this.spans.forEach((span, axis) => {
      const value = span.toValue(fixed[axis]);
      span.rescale(this.zoom);
      span.look(span.centre + value - span.toValue(fixed[axis]));
    });
  }

  /** @param {import("./chart.js").Mark} mark */
  pixelOf({ x, y }) {
    return [this.spans[0].toPixel(x), this.spans[1].toPixel(y)];
  }

  /** @param {import("./chart.js").Mark} mark */
  holds({ x, y }) {
    const [across, down] = this.spans;
    return across.holds(across.toPixel(x)) && down.holds(down.toPixel(y));
  }

  /** @param {import("./chart.js").Mark} mark */
  centreOn({ x, y }) {
    this.spans[0].look(x);
    this.spans[1].look(y);
  }

  /** @param {import("./chart.js").Mark} mark */
  reveal({ x, y }) {
    [x, y].forEach(
      (value, axis) => this.spans[axis].holds(this.spans[axis].toPixel(value)) || this.spans[axis].look(value),
    );
  }

  /** @param {import("./chart.js").Mark} mark */
  closeIn(mark) {
    this.magnify(Math.max(1, CLEAR_UNIT / this.spans[0].scale));
    this.centreOn(mark);
  }

  /** The zoom and the centre, for the address. It is empty if all is in sight. */
  get text() {
    const numbers = [this.zoom, ...this.spans.map((span) => span.centre)];
    return this.zoom > 1 ? numbers.map((number) => Number(number.toFixed(2))).join() : "";
  }

  set text(text) {
    const [zoom, ...centre] = text.split(",").map(Number);
    const isSound = zoom > 1 && centre.length === 2 && [zoom, ...centre].every(Number.isFinite);
    this.zoom = isSound ? zoom : 1;
    if (isSound) this.spans.forEach((span, axis) => (span.centre = centre[axis]));
  }
}
