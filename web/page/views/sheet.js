// Three rows: the P-positions (p, q, r) of one r, and how each r ends.

import { go } from "../address.js";
import { get } from "../api.js";
import { field, form, html } from "../dom.js";
import { ChartMap } from "../maps/map.js";
import { PeriodTable } from "./periods.js";

/** @import {Row} from "../api.js" */

const [FIRST_R, FIRST_LAST] = ["120", 10_000];
/** Past this, the table leaves out the rows that end or have period 1, which are nearly all. */
const MOST_WHOLE = 100_000;

/**
 * As `chomp plot sheet` has it: from the row's start, some way into its period.
 * @param {Row & {values: number[]}} row
 * @returns {import("../maps/chart.js").Chart}
 */
function chartOf({ r, period, q: turn, offsets, values }) {
  const length = period ? Math.max(4 * period, Math.floor(0.35 * values.length)) : 1;
  const after = Array.from({ length }, (_, x) => turn + x + (period ? offsets[x % period] : 0));
  const marks = values.concat(after).map((p, x) => ({ x, y: p - r - x, kind: Number(x >= values.length) }));
  const rowsOf = (/** @type {number} */ x) => [r + x + marks[x].y, r + x, r];
  return {
    title: `P-positions (p, q, r) of three rows, for r = ${r}`,
    axes: ["q − r", "p − q"],
    isGrid: false,
    kinds: [
      { name: "P-position", colour: "dot" },
      { name: period ? `period ${period} from q = ${turn}` : `end, at q = ${turn}`, colour: "accent" },
    ],
    marks,
    describe: (x) => `${rowsOf(x)} is a P-position, with p − q = ${marks[x].y}.`,
    position: (x) => String(rowsOf(x).filter((length) => length > 0)),
    records: () => [["p", "q", "r"], ...marks.map(({ x }) => rowsOf(x))],
  };
}

/** @returns {import("../main.js").View} */
export function sheetView() {
  const slider = html("input", { type: "range", min: 0, "aria-label": "Slide r" });
  const [third, longest] = [0, 3].map((min) => html("input", { type: "number", min, required: true }));
  let [last, listed] = ["", ""];
  const map = new ChartMap();
  const periods = new PeriodTable("r", "400..500", ({ tail }) => ({ view: "sheet", r: String(tail), last }));
  slider.addEventListener("input", () => go({ view: "sheet", r: slider.value, last }, "preview"));
  slider.addEventListener("change", () => go({ view: "sheet", r: slider.value, last }, "replace"));
  const submit = () => go({ view: "sheet", r: String(third.valueAsNumber), last: String(longest.valueAsNumber) });
  const search = form("Show", submit, field("Third row, r", third), field("Rows up to", longest));

  /** @param {AbortSignal} signal */
  async function listPeriods(signal) {
    const board = `3x${last}`;
    if (listed === board) return;
    periods.show([]);
    listed = "";
    /** @type {Row[]} */
    const rows = await get("periods", { board, min_period: Number(last) > MOST_WHOLE ? "2" : "" }, signal);
    periods.show(rows.map((row) => ({ ...row, tail: [row.r] })));
    listed = board;
  }

  return {
    parts: [html("div", { class: "toolbar" }, search, slider), map.root, periods.root],
    async show({ r = FIRST_R, ...query }, signal) {
      last = query.last ?? String(FIRST_LAST);
      slider.max = String(Math.max(Number(last), Number(r)));
      [slider.value, third.value, longest.value] = [r, r, last];
      await map.load(`sheet ${r}`, signal, async () => chartOf(await get("sheet", { r }, signal)));
      await listPeriods(signal);
    },
  };
}
