// Turns a mouse, a wheel and fingers into pans, zooms and choices.

/**
 * @typedef {object} Gestures Places and distances are in pixels of the element.
 * @property {(by: number[]) => void} pan
 * @property {(factor: number, at: number[]) => void} zoom
 * @property {(at?: number[]) => void} point
 * @property {(at: number[]) => void} choose
 */

/** A press that travels less is a click. */
const SLIP = 5;

/**
 * @param {HTMLElement} element
 * @param {Gestures} on
 */
export function listen(element, on) {
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event */
  const placeOf = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @type {(a: number[], b: number[]) => number} */
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, placeOf(event));
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const [before, now] = [pressed.get(event.pointerId), placeOf(event)];
    if (!before) return on.point(now);
    const other = [...pressed.values()].find((place) => place !== before);
    pressed.set(event.pointerId, now);
    travelled += distance(before, now);
    if (other) on.zoom(Math.max(1, distance(now, other)) / Math.max(1, distance(before, other)), other);
    else on.pan([now[0] - before[0], now[1] - before[1]]);
  });
  element.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", () => on.point());
  element.addEventListener("click", (event) => travelled < SLIP && on.choose(placeOf(event)));
  /** @param {WheelEvent} event */
  const roll = (event) => {
    event.preventDefault();
    on.zoom(Math.exp(-event.deltaY / (event.deltaMode === event.DOM_DELTA_PIXEL ? 300 : 8)), placeOf(event));
  };
  element.addEventListener("wheel", roll, { passive: false });
}
