// A board to point at, bite and reshape, by pointer or keyboard.

import { ARROWS, field, form, html, svg, textInput } from "../dom.js";
import { bitten, isLegal, reaches, resized } from "../shape.js";
import { draw } from "./drawing.js";
import { describeBite } from "./hints.js";
import { Stage } from "./stage.js";

/** @import {Cell, Shape} from "../shape.js" */
/** @import {Drawing, Tile} from "./drawing.js" */
/** @import {Hints} from "./hints.js" */

/** The lines that a click on a break shows. */
const OPENED = 10;

export class Board {
  #stage = new Stage();
  #area = html("div", { class: "board", tabindex: 0, role: "application", "aria-label": "Board" }, this.#stage.root);
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  root = html("div", {}, this.#area, this.#caption);
  #ring = svg("rect", { class: "ring control" });
  /** @type {{shape: Shape, hints?: Hints, drawing: Drawing} | undefined} */
  #shown;
  /** @type {Cell} */
  #cursor = [];
  /** @type {bigint[][]} */
  #opened = [[], []];
  #width = 0;
  #isDragging = false;
  #isEditable;
  #change;
  /** While this is set, the user can neither point nor bite. */
  isLocked = false;

  /**
   * @param {(shape: Shape) => void} change It gets the position after a bite or a drag.
   * @param {boolean} isEditable
   */
  constructor(change, isEditable) {
    this.#change = change;
    this.#isEditable = isEditable;
    const area = this.#area;
    const pointAt = (/** @type {Tile | undefined} */ tile) =>
      this.isLocked || this.#isDragging || this.point(tile?.breaks.includes(true) ? undefined : tile?.cell);
    area.addEventListener("pointerover", (event) => event.pointerType === "touch" || pointAt(this.#tileAt(event)));
    area.addEventListener("pointerleave", () => pointAt(undefined));
    area.addEventListener("focus", () => area.matches(":focus-visible") && pointAt(this.#cursorTile()));
    area.addEventListener("blur", () => pointAt(undefined));
    area.addEventListener("click", (event) => this.#choose(this.#tileAt(event)));
    area.addEventListener("keydown", (event) => this.#press(event));
    area.addEventListener("pointerdown", (event) => this.#drag(event));
    // Or the page would scroll in place of the drag.
    area.addEventListener("touchstart", (event) => this.#handleAt(event) && event.preventDefault(), { passive: false });
    const refit = () => area.clientWidth && area.clientWidth !== this.#width && this.#redraw();
    new ResizeObserver(() => requestAnimationFrame(refit)).observe(area);
  }

  get picture() {
    return this.#stage.root;
  }

  /**
   * @param {Shape} [shape]
   * @param {Hints} [hints]
   */
  show(shape, hints) {
    this.#opened = [[], []];
    this.#draw(shape, hints);
  }

  /**
   * Shows what a bite at `cell` would do.
   * @param {Cell} [cell]
   */
  point(cell) {
    this.#ring.remove();
    if (!this.#shown) return this.#caption.replaceChildren();
    const { shape, hints, drawing } = this.#shown;
    for (const tile of drawing.tiles) tile.element.classList.toggle("eaten", !!cell && reaches(cell, tile.cell));
    const tile = cell && drawing.tiles.find((tile) => reaches(cell, tile.cell) && reaches(tile.cell, cell));
    if (tile) {
      const box = { x: tile.x + 1, y: tile.y + 1, width: drawing.size - 2, height: drawing.size - 2 };
      this.picture.append((this.#ring = svg("rect", { class: "ring control", rx: drawing.size / 8, ...box })));
    }
    const editing = this.#isEditable ? " Drag the end of a row, or use Shift and the arrows, to change it." : "";
    const help = html("span", { class: "faint" }, `Click a cell to bite it, or use the arrows and Enter.${editing}`);
    this.#caption.replaceChildren(cell ? describeBite(shape, cell, hints) : help);
  }

  /** A form for any bite, since a break may hide its cell. */
  biteForm() {
    const input = textInput({ size: 9, placeholder: "like 2,3", required: true });
    input.addEventListener("input", () => input.setCustomValidity(""));
    const bite = () => {
      const isList = /^[\s(]*\d+([\s,;:]+\d+)*[\s)]*$/.test(input.value);
      if (isList && this.#bite(input.value.match(/\d+/g)?.map(BigInt) ?? [])) return void (input.value = "");
      input.setCustomValidity("Name a cell of the board, other than the poison, like 2,3.");
      input.reportValidity();
    };
    return form("Bite", bite, field("Cell", input));
  }

  /**
   * @param {Shape} [shape]
   * @param {Hints} [hints]
   * @param {number} [size]
   */
  #draw(shape, hints, size) {
    this.#width = this.#area.clientWidth;
    const hasHandles = this.#isEditable && !shape?.turned;
    const style = { width: this.#width, size, hints, hasHandles, opened: this.#opened };
    this.#shown = shape && { shape, hints, drawing: draw(this.#stage, shape, style) };
    if (!shape) this.#stage.finish(0, 0);
    this.point(this.#area.matches(":focus-visible") && !this.isLocked ? this.#cursorTile()?.cell : undefined);
  }

  #redraw() {
    this.#draw(this.#shown?.shape, this.#shown?.hints);
  }

  /** @param {Event} event */
  #tileAt({ target }) {
    return this.#shown?.drawing.tiles.find((tile) => tile.element === (target instanceof Node && target.parentNode));
  }

  /** @param {Event} event */
  #handleAt({ target }) {
    return this.#shown?.drawing.handles.find((handle) => target instanceof Node && handle.element.contains(target));
  }

  /** The cursor's cell, or if that is gone, the last one above and left of it. */
  #cursorTile() {
    const cells = this.#shown?.drawing.tiles.filter((tile) => !tile.breaks.includes(true));
    return cells?.findLast((tile) => reaches(tile.cell, this.#cursor)) ?? cells?.[0];
  }

  /** @param {Cell} cell */
  #bite(cell) {
    if (!this.#shown || this.isLocked || !isLegal(this.#shown.shape, cell)) return false;
    this.#cursor = cell;
    this.#change(bitten(this.#shown.shape, cell));
    return true;
  }

  /** @param {Tile} [tile] */
  #choose(tile) {
    if (!tile?.breaks.includes(true)) return void (tile && this.#bite(tile.cell));
    tile.cell.slice(-2).forEach((first, axis) => {
      for (let line = 0; tile.breaks[axis] && line < OPENED; line++) this.#opened[axis].push(first + BigInt(line));
    });
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [from, step] = [this.#cursorTile(), ARROWS[event.key]];
    const isChoice = event.key === "Enter" || event.key === " ";
    if (!this.#shown || !from || !(step || isChoice) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (this.isLocked) return;
    if (!step) return this.#choose(from);
    if (event.shiftKey) return this.#reshape(from, step);
    // The nearest cell that way, in the same row or column if there is one. This leads across slices too.
    const costs = this.#shown.drawing.tiles.map((tile) => {
      const [along, aside] = step[0] ? [tile.x - from.x, tile.y - from.y] : [tile.y - from.y, tile.x - from.x];
      const ahead = along * (step[0] + step[1]);
      return ahead <= 0 || tile.breaks.includes(true) || (step[0] && aside) ? Infinity : ahead + 1e3 * Math.abs(aside);
    });
    const least = costs.reduce((a, b) => Math.min(a, b));
    const to = least < Infinity ? this.#shown.drawing.tiles[costs.indexOf(least)] : from;
    this.point((this.#cursor = to.cell));
    to.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * Left and right change the cursor's row. Down adds a row to its slice, and up takes the last away.
   * @param {Tile} from
   * @param {number[]} step
   */
  #reshape(from, [across, down]) {
    if (!this.#shown) return;
    const slice = String(from.cell.slice(0, -2));
    const handles = this.#shown.drawing.handles.filter((handle) => String(handle.at.slice(0, -1)) === slice);
    const own = handles.find((handle) => handle.at.at(-1) === from.cell.at(-2));
    const handle = across ? own : handles.at(down > 0 ? -1 : -2);
    if (!handle) return;
    this.#change(resized(this.#shown.shape, handle.at, down < 0 ? 0n : handle.length + BigInt(across + down)));
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const [handle, before, area] = [this.#handleAt(start), this.#shown, this.#area];
    if (!handle || !before || start.button !== 0 || this.#isDragging) return;
    const dragging = new AbortController();
    const { signal } = dragging;
    let cells = 0;
    const after = () => resized(before.shape, handle.at, handle.length + BigInt(cells));
    /** @param {PointerEvent} event */
    const move = (event) => {
      const moved = Math.round((event.clientX - start.clientX) / before.drawing.size);
      if (moved === cells) return;
      cells = moved;
      this.#draw(after(), undefined, before.drawing.size);
    };
    /** @param {PointerEvent} event */
    const end = (event) => {
      dragging.abort();
      this.#isDragging = false;
      cells ||= handle.length ? 0 : 1;
      if (cells && event.type === "pointerup") this.#change(after());
      else this.#draw(before.shape, before.hints);
    };
    this.#isDragging = true;
    area.setPointerCapture(start.pointerId);
    area.addEventListener("pointermove", move, { signal });
    area.addEventListener("pointerup", end, { signal });
    area.addEventListener("pointercancel", end, { signal });
  }
}
