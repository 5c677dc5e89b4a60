// The tables that the server has open, each with a way into it.

import { link } from "../address.js";
import { get, sidesOf } from "../api.js";
import { html, withCode } from "../dom.js";
import { List, row } from "../list.js";

/** @typedef {import("../api.js").Info | {error: string}} Entry */

const NONE = "None. Small positions are solved on the spot; for larger ones, start the server as `chomp serve TABLE…`.";

/** @param {number} bytes */
function sizeText(bytes) {
  const power = Math.floor(Math.log2(bytes) / 10);
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {Entry} table */
function rowOf(table) {
  if ("error" in table) return html("tr", {}, html("td", { colspan: 7 }, ...withCode(table.error)));
  const isByCells = "cells" in table;
  const sides = isByCells ? [] : sidesOf(table);
  const board = isByCells ? `${table.cells}cells` : sides.join("x");
  const map = {
    "three-rows": link({ view: "sheet", last: String(Math.max(...sides)) }, "sheet"),
    tails: link({ view: "tails", board }, "periods"),
  }[table.engine];
  return row(
    isByCells ? board : link({ position: board }, board),
    table.engine,
    table.values,
    table.positions === null ? "infinitely many" : BigInt(table.positions).toLocaleString("en"),
    sizeText(table.bytes),
    html("code", {}, table.digest ?? table.rows_digest ?? ""),
    map ?? link({ view: "openings", board }, "openings"),
  );
}

/** @returns {import("../main.js").View} */
export function tablesView() {
  const list = new List();
  return {
    parts: [html("section", { class: "card whole" }, html("h2", {}, "Open tables"), list.root)],
    async show(_, signal) {
      list.clear();
      const headings = ["Board", "Engine", "Values", "Positions", "Size", "Digest", "Map"];
      list.show(headings, await get("tables", {}, signal), rowOf, NONE);
    },
  };
}
