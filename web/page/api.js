// The server's routes, as docs/serve.md lists them.

import { href } from "./address.js";

/** @typedef {number | string} Whole A string if it is `inf`, or has too many digits for a number. */
/** @typedef {Whole | {[index: number]: Nested}} Nested Lists within lists; a plain array type may not refer to itself. */
/** @typedef {{outcome: "N" | "P", plies?: number, grundy?: number | string}} Evaluation */
/** @typedef {{move: Whole[], result: Nested}} Step */
/**
 * @typedef {Evaluation & {
 *   position: Nested, winning_moves: Step[], moves: (Step & Evaluation)[], more_moves?: true, table?: string,
 *   may_have_more_moves?: true
 * }} Probe
 */
/** @typedef {{rows: number, cols: number, sides?: undefined} | {sides: number[]}} Sized */
/** @typedef {Sized & {openings: number[][]}} Openings */
/** @typedef {{r: number, first_p: number, period: number, q: number, offsets: number[]}} Row */
/** @typedef {{tail: number[], period: number, q: number | null, offsets: number[]}} Tail */
/**
 * @typedef {(Sized | {cells: number}) & {
 *   engine: string, values: string, positions: Whole | null, digest: string | null, rows_digest?: string, bytes: number
 * }} Info
 */

export class Refusal extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {import("./address.js").Query} query
 * @param {AbortSignal} signal Aborting closes the connection, which stops the server's work.
 * @returns {Promise<any>}
 */
export async function get(route, query, signal) {
  let response, text;
  try {
    response = await fetch(`api/${route}${href(query)}`, { signal });
    text = await response.text();
  } catch {
    signal.throwIfAborted();
    throw new Refusal(0, "Start `chomp serve` again, and this page will go on from here.");
  }
  signal.throwIfAborted();
  if (response.ok) return JSON.parse(quoteLongNumbers(text));
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(response.status, isJson ? JSON.parse(text).error : response.statusText);
}

/**
 * `JSON.parse` would round them past 2^53.
 * @param {string} json
 */
function quoteLongNumbers(json) {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(/"(?:[^"\\]|\\.)*"|\d{16,}/g, (token) => (token.startsWith('"') ? token : `"${token}"`));
}

/** @param {Sized} board */
export function sidesOf(board) {
  return board.sides ?? [board.rows, board.cols];
}
