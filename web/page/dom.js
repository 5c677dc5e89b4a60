// Builds elements. Text only ever goes in as text nodes, so nothing that a user types becomes markup.

/** @typedef {Record<string, string | number | boolean>} Attributes `false` leaves one out. */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} text
 * @param {() => void} act
 * @param {Attributes} attributes
 */
export function button(text, act, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {string} action The text of its button.
 * @param {() => void} submit
 * @param {Child[]} fields
 */
export function form(action, submit, ...fields) {
  const element = html("form", {}, ...fields, html("button", {}, action));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id ||= `field-${Math.random().toString(36).slice(2)}`;
  return html("div", { class: "field" }, html("label", { for: control.id }, label), control);
}

/** @param {Attributes} attributes */
export function textInput(attributes = {}) {
  return html("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });
}

/** @param {[value: string, text: string][]} choices */
export function options(choices) {
  return choices.map(([value, text]) => html("option", { value }, text));
}

/**
 * Gives a field the value that the address has for it. Until that changes, what the user types or chooses stays.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} value
 */
export function fillIn(control, value) {
  if (control.dataset.filled !== value) control.value = value;
  control.dataset.filled = value;
}

/**
 * A message, with what stands in backticks set as code.
 * @param {string} message
 * @returns {Child[]}
 */
export function withCode(message) {
  return message.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * Text whose lines may break between the rows of a position, or the lists of a box.
 * @param {string} text
 * @returns {Child[]}
 */
export function breakable(text) {
  return text.split(text.includes("],") ? /(?<=\],)/ : /(?<=,)/).flatMap((part) => [part, html("wbr")]);
}

/** @param {number | bigint} count */
export function numeral(count) {
  return count.toLocaleString("en");
}

/**
 * As in "2 cells".
 * @param {number | bigint} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${numeral(count)} ${Number(count) === 1 ? one : many}`;
}

/**
 * The way across and down of each arrow key.
 * @type {Record<string, number[] | undefined>}
 */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
