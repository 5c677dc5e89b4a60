// A board to point at, bite and reshape, by pointer or keyboard.

import { ARROWS, html, svg } from "../dom.js";
import { axesOf, bitten, isLegal, isOver, isPoison, reaches, resized } from "../shape.js";
import { CellForm } from "./cell.js";
import { draw } from "./drawing.js";
import { describeBite } from "./hints.js";
import { Stage } from "./stage.js";

/** @import {Cell, Shape} from "../shape.js" */
/** @import {Drawing, Handle, Tile} from "./drawing.js" */
/** @import {Hints} from "./hints.js" */

/** The lines that a click on a break shows. */
const OPENED = 10;

export class Board {
  #stage = new Stage();
  #area = html("div", { class: "board", tabindex: 0, role: "application", "aria-label": "Board" }, this.#stage.root);
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  root = html("div", {}, this.#area, this.#caption);
  cellForm = new CellForm((cell) => this.#bite(cell));
  #ring = svg("rect", { class: "ring control" });
  /** @type {{shape: Shape, hints?: Hints, drawing: Drawing} | undefined} */
  #shown;
  /** @type {Cell} */
  #cursor = [];
  /** Keys act only on a cursor that is shown, and it is shown only while the keyboard is in use. */
  #hasCursor = false;
  /** @type {Tile | undefined} */
  #ringed;
  /** @type {bigint[][]} */
  #opened = [[], []];
  #width = 0;
  #isDragging = false;
  /** @type {Handle | undefined} The handle under the last press, unless it was then dragged. */
  #pressed;
  /** @type {Handle | undefined} A finger drags only the handle that it has tapped. Anywhere else it scrolls. */
  #tapped;
  /** Why the user can neither point nor bite, if that is so. */
  #lock = "";
  /** Whether another position is on its way. */
  #isStale = false;
  #isEditable;
  #change;

  /**
   * @param {(shape: Shape) => void} change It gets the position after a bite or a drag.
   * @param {boolean} isEditable
   */
  constructor(change, isEditable) {
    this.#change = change;
    this.#isEditable = isEditable;
    const area = this.#area;
    area.addEventListener("pointerover", (event) => this.#hasCursor || this.#hover(event));
    area.addEventListener("pointermove", (event) => this.#hasCursor && this.#hover(event));
    area.addEventListener("pointerleave", () => this.#pointAt());
    area.addEventListener("focus", () => this.#showCursor(area.matches(":focus-visible")));
    area.addEventListener("blur", () => this.#showCursor(false));
    area.addEventListener("keydown", (event) => this.#press(event));
    area.addEventListener("pointerdown", (event) => this.#drag(event));
    area.addEventListener("click", (event) => this.#click(event));
    // Or the page would scroll in place of the drag.
    area.addEventListener("touchstart", (event) => this.#isDragging && event.preventDefault(), { passive: false });
    const refit = () => area.clientWidth && area.clientWidth !== this.#width && this.#redraw();
    new ResizeObserver(() => requestAnimationFrame(refit)).observe(area);
  }

  get picture() {
    return this.#stage.root;
  }

  /** Takes no more moves until the next position is shown, since they would be made in the old one. */
  expire() {
    this.#isStale = true;
  }

  /**
   * @param {Shape} [shape]
   * @param {Hints} [hints]
   * @param {string} lock Why the user may not move, if that is so.
   */
  show(shape, hints, lock = "") {
    this.#opened = [[], []];
    this.#lock = lock;
    this.#isStale = false;
    this.#tap(undefined);
    this.cellForm.reset(shape ? axesOf(shape) : 2);
    this.#draw(shape, hints);
    if (hints && !this.#hasCursor) this.reveal(hints.winning);
  }

  /**
   * Scrolls sideways to the first of these cells, unless one of them is in sight.
   * @param {Cell[]} cells
   */
  reveal(cells) {
    const size = this.#shown?.drawing.size ?? 0;
    const lefts = cells.flatMap((cell) => this.#tileOf(cell)?.x ?? []);
    if (lefts.length === 0 || Number(this.picture.getAttribute("width")) <= this.#width) return;
    const start = this.#area.scrollLeft;
    if (lefts.some((x) => x >= start && x + size <= start + this.#width)) return;
    this.#area.scrollLeft = lefts[0] - (this.#width - size) / 2;
  }

  /**
   * Shows what a bite at `cell` would do.
   * @param {Cell} [cell] By default that of the cursor, if it is shown.
   */
  point(cell = this.#hasCursor && !this.#lock ? this.#cursorTile()?.cell : undefined) {
    this.#ring.remove();
    const tile = (this.#ringed = cell && this.#tileOf(cell));
    if (!this.#shown) return this.#caption.replaceChildren();
    const { shape, hints, drawing } = this.#shown;
    for (const tile of drawing.tiles) tile.element.classList.toggle("eaten", !!cell && reaches(cell, tile.cell));
    if (tile) {
      const box = { x: tile.x + 1, y: tile.y + 1, width: drawing.size - 2, height: drawing.size - 2 };
      this.picture.append((this.#ring = svg("rect", { class: "ring control", rx: drawing.size / 8, ...box })));
    }
    const help = html("span", { class: "faint" }, this.#lock || this.#help(shape));
    this.#caption.replaceChildren(cell ? describeBite(shape, cell, hints) : help);
  }

  /** @param {Shape} shape */
  #help(shape) {
    const [biting, editing] = matchMedia("(pointer: coarse)").matches
      ? ["Tap a cell to bite it.", "To change a row, tap its length and then drag that."]
      : [
          "Click a cell to bite it, or use the arrows and Enter.",
          "Drag the end of a row, or use Shift and the arrows, to change it.",
        ];
    return `${isOver(shape) ? "Only the poison is left." : biting} ${this.#isEditable ? editing : ""}`;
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
    this.point();
  }

  #redraw() {
    this.#draw(this.#shown?.shape, this.#shown?.hints);
  }

  /** @param {Cell} cell */
  #tileOf(cell) {
    return this.#shown?.drawing.tiles.find((tile) => reaches(cell, tile.cell) && reaches(tile.cell, cell));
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

  /** @param {Tile} [tile] */
  #pointAt(tile) {
    if (!this.#lock && !this.#isDragging) this.point(tile?.breaks.includes(true) ? undefined : tile?.cell);
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    this.#hasCursor = false;
    if (event.pointerType !== "touch") this.#pointAt(this.#tileAt(event));
  }

  /** @param {boolean} isShown */
  #showCursor(isShown) {
    if (!isShown && !this.#hasCursor) return;
    this.#hasCursor = isShown;
    this.#pointAt();
    this.#ringed?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * @param {Cell} cell
   * @returns {string} Why it was refused, if it was.
   */
  #bite(cell) {
    if (this.#isStale) return "Wait for the position to be shown.";
    if (this.#lock || !this.#shown) return this.#lock || "There is no position to bite.";
    const { shape } = this.#shown;
    if (!isLegal(shape, cell)) {
      const count = axesOf(shape) > 2 ? `by its ${axesOf(shape)} coordinates` : "by its row and column";
      return `Name a cell of the position, other than the poison, ${count}, like ${this.cellForm.example}.`;
    }
    this.#cursor = cell;
    this.#change(bitten(shape, cell));
    return "";
  }

  /**
   * @param {bigint[]} at
   * @param {bigint} length
   */
  #resize(at, length) {
    // The first row cannot be taken away, since it holds the poison.
    if (!this.#shown || this.#isStale || (length === 0n && isPoison(at))) return;
    this.#change(resized(this.#shown.shape, at, length));
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const handle = this.#pressed;
    const tile = this.#tileAt(event);
    this.#pressed = undefined;
    this.#tap(handle?.length ? handle : undefined);
    if (handle?.length === 0n) this.#resize(handle.at, 1n);
    else if (tile?.breaks.includes(true)) this.#open(tile);
    else if (tile) this.#bite(tile.cell);
  }

  /** @param {Handle | undefined} handle */
  #tap(handle) {
    this.#tapped?.element.classList.remove("tapped");
    this.#tapped = handle;
    handle?.element.classList.add("tapped");
  }

  /** @param {Tile} gap A break. */
  #open(gap) {
    gap.cell.slice(-2).forEach((first, axis) => {
      for (let line = 0; gap.breaks[axis] && line < OPENED; line++) this.#opened[axis].push(first + BigInt(line));
    });
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const from = this.#cursorTile();
    const step = ARROWS[event.key];
    const isOnCursor = this.#hasCursor && this.#ringed === from;
    const isChoice = this.#hasCursor && (event.key === "Enter" || event.key === " ");
    if (!from || !(step || isChoice) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (this.#lock) return;
    if (step && !event.shiftKey) {
      this.#cursor = this.#neighbour(from, step).cell;
      this.#showCursor(true);
    } else if (!isOnCursor) {
      this.#showCursor(true);
    } else if (step) {
      this.#reshape(from, step);
    } else if (!event.repeat) {
      this.#bite(from.cell);
    }
  }

  /**
   * The nearest cell that way, in the same row or column if there is one. This leads across slices too.
   * @param {Tile} from
   * @param {number[]} step
   */
  #neighbour(from, step) {
    const tiles = this.#shown?.drawing.tiles ?? [];
    const costs = tiles.map((tile) => {
      const [along, aside] = step[0] ? [tile.x - from.x, tile.y - from.y] : [tile.y - from.y, tile.x - from.x];
      const ahead = along * (step[0] + step[1]);
      return ahead <= 0 || tile.breaks.includes(true) || (step[0] && aside) ? Infinity : ahead + 1e3 * Math.abs(aside);
    });
    const least = costs.reduce((a, b) => Math.min(a, b));
    return least < Infinity ? tiles[costs.indexOf(least)] : from;
  }

  /**
   * Left and right change the cursor's row. Down adds a row to its slice, and up takes the last away.
   * @param {Tile} from
   * @param {number[]} step
   */
  #reshape(from, [across, down]) {
    const slice = from.cell.slice(0, -2);
    const handles = this.#shown?.drawing.handles.filter(({ at }) => String(at.slice(0, -1)) === String(slice)) ?? [];
    const own = handles.find(({ at }) => at.at(-1) === from.cell.at(-2));
    // A slice's last handle is the one that adds a row.
    const newRow = handles.at(-1)?.at.at(-1);
    if (across && own) this.#resize(own.at, own.length + BigInt(across));
    else if (down > 0 && newRow) this.#resize([...slice, newRow], 1n);
    else if (down < 0 && newRow) this.#resize([...slice, newRow - 1n], 0n);
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const handle = this.#handleAt(start);
    const before = this.#shown;
    const area = this.#area;
    this.#pressed = handle;
    this.#hasCursor = false;
    if (!handle || !before || start.button !== 0 || this.#isDragging || this.#isStale) return;
    if (start.pointerType === "touch" && handle.element !== this.#tapped?.element) return;
    const dragging = new AbortController();
    const { signal } = dragging;
    let cells = 0;
    const after = () => resized(before.shape, handle.at, handle.length + BigInt(cells));
    /** @param {PointerEvent} event */
    const move = (event) => {
      const moved = Math.round((event.clientX - start.clientX) / before.drawing.size);
      if (moved === cells) return;
      cells = moved;
      this.#pressed = undefined;
      this.#draw(after(), undefined, before.drawing.size);
    };
    /** @param {PointerEvent} event */
    const end = (event) => {
      dragging.abort();
      this.#isDragging = false;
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
