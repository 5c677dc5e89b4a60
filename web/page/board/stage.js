// An SVG picture that keeps the elements which its next drawing has too. Most of a board outlives a bite, and
// styling and painting it afresh would take longer than the server's answer.

import { svg } from "../dom.js";

/** @import {Attributes} from "../dom.js" */
/** @typedef {{tag: keyof SVGElementTagNameMap, attributes: Attributes, children: (Part | string)[]}} Part */

/**
 * Describes an element.
 * @param {Part["tag"]} tag
 * @param {Attributes} attributes
 * @param {Part["children"]} children
 * @returns {Part}
 */
export function part(tag, attributes, ...children) {
  return { tag, attributes, children };
}

/**
 * @param {Part} part
 * @returns {SVGElement}
 */
function build({ tag, attributes, children }) {
  return svg(tag, attributes, ...children.map((child) => (typeof child === "string" ? child : build(child))));
}

export class Stage {
  root = svg("svg");
  /** @type {Map<string, SVGElement>} */
  #old = new Map();
  /** @type {Map<string, SVGElement>} */
  #new = new Map();

  /**
   * Parts are in no order, so they may not overlap.
   * @param {Part} part
   */
  put(part) {
    const key = JSON.stringify(part);
    const element = this.#old.get(key) ?? this.root.appendChild(build(part));
    this.#old.delete(key);
    this.#new.set(key, element);
    return element;
  }

  /**
   * Removes all that was not put since the last call.
   * @param {number} width
   * @param {number} height
   */
  finish(width, height) {
    for (const element of this.#old.values()) element.remove();
    [this.#old, this.#new] = [this.#new, new Map()];
    this.root.setAttribute("width", String(width));
    this.root.setAttribute("height", String(height));
  }
}
