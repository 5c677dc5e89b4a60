// Saves a view as a picture, and its data as CSV.

import { button, html } from "./dom.js";
import { colour } from "./theme.js";

/** @typedef {(string | number | bigint | null | undefined)[][]} Records The first is the header. */
/** @typedef {{name: string, picture?: () => Promise<HTMLCanvasElement>, records?: () => Records}} Saveable */

/** Pixels of a saved picture for each one on the page. */
export const SHARPNESS = 2;
const MARGIN = 16;
const PAINTED = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "fill-opacity"];
const LETTERED = ["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

/** The two buttons. They are off until something is offered. */
export class Saver {
  /** @type {Saveable | undefined} */
  #offered;
  buttons = [button("Save picture", () => this.#savePicture()), button("Save CSV", () => this.#saveRecords())];

  /** @param {Saveable} [offered] */
  offer(offered) {
    this.#offered = offered;
    for (const button of this.buttons) button.disabled = !offered;
  }

  async #savePicture() {
    const offered = this.#offered;
    (await offered?.picture?.())?.toBlob((blob) => offered && blob && download(blob, offered.name, "png"));
  }

  #saveRecords() {
    if (!this.#offered?.records) return;
    // Fields hold only numbers and notations, so a comma is all that needs quotes.
    const quoted = (/** @type {string} */ text) => (text.includes(",") ? `"${text}"` : text);
    const lines = this.#offered.records().map((record) => `${record.map((value) => quoted(String(value ?? "")))}\n`);
    download(new Blob(lines, { type: "text/csv" }), this.#offered.name, "csv");
  }
}

/**
 * @param {Blob} blob
 * @param {string} name
 * @param {string} extension
 */
function download(blob, name, extension) {
  const stem = `chomp ${name}`.match(/\w+/g)?.join("-").slice(0, 80);
  const href = URL.createObjectURL(blob);
  html("a", { href, download: `${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A drawing as it looks on the page, without what is there only to be handled.
 * @param {SVGSVGElement} drawing
 */
export async function rasterise(drawing) {
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const name of [...PAINTED, ...LETTERED]) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  copy.querySelectorAll(".control").forEach((control) => control.remove());
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  await image.decode();
  const [width, height] = [image.width, image.height].map((side) => SHARPNESS * (side + 2 * MARGIN));
  const canvas = html("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = colour("card");
  pen.fillRect(0, 0, width, height);
  pen.scale(SHARPNESS, SHARPNESS);
  pen.drawImage(image, MARGIN, MARGIN);
  URL.revokeObjectURL(image.src);
  return canvas;
}
