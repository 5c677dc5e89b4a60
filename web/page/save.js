// Saves a view as a picture, and its data as CSV.

import { button, html } from "./dom.js";
import { colour } from "./theme.js";

/** @typedef {(string | number | bigint | null | undefined)[][]} Records The first is the header. */
/**
 * @typedef {object} Saveable
 * @property {string} name It tells the files of this view from those of any other.
 * @property {string} [part] If the records are not all that there are, which they are, as in "only 20 moves".
 * @property {() => Promise<HTMLCanvasElement>} [picture]
 * @property {() => Records | Promise<Records | undefined>} [records]
 */

/** Pixels of a saved picture for each one on the page. */
export const SHARPNESS = 2;
const MARGIN = 16;
const LONGEST_NAME = 100;
const PAINTED = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "fill-opacity"];
const LETTERED = ["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

/** The two buttons. They are off until something is offered. */
export class Saver {
  /** @type {Saveable | undefined} */
  #offered;
  #label;

  /** @param {string} label Of the button that saves the records. */
  constructor(label = "Save CSV") {
    this.#label = label;
    this.buttons = [button("Save picture", () => this.#savePicture()), button(label, () => this.#saveRecords())];
    this.offer();
  }

  /** @param {Saveable} [offered] */
  offer(offered) {
    this.#offered = offered;
    for (const button of this.buttons) button.disabled = !offered;
    this.buttons[1].textContent = offered?.part ? `${this.#label} (${offered.part})` : this.#label;
  }

  async #savePicture() {
    const offered = this.#offered;
    (await offered?.picture?.())?.toBlob((blob) => offered && blob && download(blob, offered.name, "png"));
  }

  async #saveRecords() {
    const offered = this.#offered;
    const records = await offered?.records?.();
    if (!offered || !records) return;
    // Fields hold only numbers and notations, so a comma is all that needs quotes.
    const quoted = (/** @type {string} */ text) => (text.includes(",") ? `"${text}"` : text);
    const lines = records.map((record) => `${record.map((value) => quoted(String(value ?? "")))}\n`);
    download(new Blob(lines, { type: "text/csv" }), `${offered.name} ${offered.part ?? ""}`, "csv");
  }
}

/**
 * Long names often differ only in their middle, so a hash of the whole stands for it.
 * @param {string} name
 */
function shortened(name) {
  if (name.length <= LONGEST_NAME) return name;
  const hash = [...name].reduce((hash, letter) => (Math.imul(hash, 1_000_003) + letter.charCodeAt(0)) >>> 0, 0);
  return `${name.slice(0, 0.6 * LONGEST_NAME)}-${hash.toString(16)}-${name.slice(-0.3 * LONGEST_NAME)}`;
}

/**
 * @param {Blob} blob
 * @param {string} name
 * @param {string} extension
 */
function download(blob, name, extension) {
  const words = `chomp ${name}`.replaceAll(",", " ").match(/[\w^[\]]+/g) ?? [];
  const stem = shortened(words.join("-"));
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
