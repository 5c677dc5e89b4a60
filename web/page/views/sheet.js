// Three rows: the P-positions (p, q, r) of one r, and how each r ends.

import { amend, current, go } from "../address.js";
import { get } from "../api.js";
import { field, fillIn, form, html } from "../dom.js";
import { ChartMap } from "../maps/map.js";
import { PeriodTable, needsAll } from "./periods.js";

/** @import {Row} from "../api.js" */

const FIRST_R = "120";
const FIRST_LAST = "10000";
/** Past this, the rows that end or have period 1, which are nearly all, are fetched only when they are chosen. */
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
    columns: ["p", "q", "r"],
    record: rowsOf,
    landmark: { name: period ? "Period's start" : "Row's end", index: values.length },
  };
}

/** @returns {import("../main.js").View} */
export function sheetView() {
  const slider = html("input", { type: "range", min: 0, "aria-label": "Slide r" });
  const [third, longest] = [0, 3].map((min) => html("input", { type: "number", min, required: true }));
  const map = new ChartMap();
  /** @param {string} r */
  const withRow = (r) => ({ ...current(), r, zoom: "" });
  const table = new PeriodTable("r", "400..500", ({ tail }) => withRow(String(tail)));
  /** @type {import("./periods.js").Periods | undefined} */
  let periods;
  slider.addEventListener("input", () => amend(withRow(slider.value)));
  const submit = () => go({ ...withRow(String(third.valueAsNumber)), last: String(longest.valueAsNumber) });
  const search = form("Show", submit, field("Third row, r", third), field("Rows up to", longest));

  /**
   * @param {string} last
   * @param {boolean} isWhole
   * @param {AbortSignal} signal
   */
  async function listPeriods(last, isWhole, signal) {
    if (periods?.last !== Number(last) || (isWhole && periods.tails.length < periods.total)) {
      table.clear();
      /** @type {Row[]} */
      const rows = await get("periods", { board: `3x${last}`, min_period: isWhole ? "" : "2" }, signal);
      const tails = rows.map((row) => ({ ...row, tail: [row.r] }));
      periods = { rows: 3, last: Number(last), tails, total: Number(last) + 1 };
    }
    table.show(periods);
  }

  return {
    parts: [html("div", { class: "toolbar" }, search, slider), map.root, table.root],
    async show({ r = FIRST_R, last = FIRST_LAST, period }, signal) {
      slider.max = String(Math.max(Number(last), Number(r)));
      slider.value = r;
      fillIn(third, r);
      fillIn(longest, last);
      await map.load(`sheet ${r}`, signal, async () => chartOf(await get("sheet", { r }, signal)));
      await listPeriods(last, Number(last) <= MOST_WHOLE || needsAll(period), signal);
    },
  };
}
