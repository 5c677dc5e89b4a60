// A form for any bite, since a break may hide its cell.

import { field, form, textInput } from "../dom.js";

/** @import {Cell} from "../shape.js" */

export class CellForm {
  #input = textInput({ size: 9 });
  #example = "";

  /** @param {(cell: Cell) => string} bite It gives the reason if it refuses, and otherwise "". */
  constructor(bite) {
    const input = this.#input;
    const submit = () => {
      const isList = /^[\s([]*\d+([\s,;:]+\d+)*[\s)\]]*$/.test(input.value);
      const numbers = isList ? input.value.match(/\d+/g) : [];
      const refusal = bite(numbers?.map(BigInt) ?? []);
      input.setCustomValidity(refusal);
      if (input.reportValidity()) input.value = "";
    };
    input.addEventListener("input", () => input.setCustomValidity(""));
    this.root = form("Bite", submit, field("Cell", input));
    // Or the browser would repeat the last refusal, and not ask again.
    this.root.noValidate = true;
    this.reset(2);
  }

  get example() {
    return this.#example;
  }

  /** @param {number} axes Of the position that is now on show. */
  reset(axes) {
    this.#example = [...Array(axes - 2).fill(1), 2, 3].join();
    this.#input.placeholder = `like ${this.#example}`;
    this.#input.setCustomValidity("");
  }
}
