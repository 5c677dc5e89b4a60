// The map of periods: what becomes of the P-positions (p, q, tail) as q grows, for every tail within a board.

import { go, link } from "../address.js";
import { get } from "../api.js";
import { field, fillIn, form, html, textInput } from "../dom.js";
import { grid } from "../maps/chart.js";
import { ChartMap } from "../maps/map.js";
import { PeriodTable, fate, recordOf, turningPoint } from "./periods.js";

/** @import {Row, Tail} from "../api.js" */

const EXAMPLES = ["4x30", "4x60", "5x12"];
/** The least period of each kind that has one. */
const LEAST = [1, 2, 3, 5, 17, 129];
const KINDS = [
  { name: "no P-position", colour: "nothing" },
  { name: "ends", colour: "ends" },
  ...["period 1", "2", "3–4", "5–16", "17–128", "longer"].map((name, index) => ({
    name,
    colour: `scale-${index + 1}`,
  })),
];

/**
 * @param {Tail[]} tails In rank order, so the last is the largest.
 * @returns {import("../maps/chart.js").Chart}
 */
function chartOf(tails) {
  const largest = tails[tails.length - 1].tail;
  const cells = tails.map(({ tail, period, q }) => ({
    across: tail[0] ?? 0,
    others: largest.slice(1).map((_, row) => tail[row + 1] ?? 0),
    kind: q === null ? 0 : 1 + LEAST.filter((least) => period >= least).length,
  }));
  return {
    ...grid(cells, ","),
    title: `Periods over the tails of ${largest.length + 2} rows, to a third row of ${largest[0]}`,
    axes: ["third row", ["", "fourth row"][largest.length - 1] ?? "lower rows"],
    kinds: KINDS,
    label: (index) => (tails[index].period > 1 ? String(tails[index].period) : ""),
    describe: (index) => `The tail ${tails[index].tail.join() || 0} ${fate(tails[index])}.`,
    position: (index) => turningPoint(tails[index]),
    columns: ["tail", "period", "q", "offsets"],
    record: (index) => recordOf(tails[index]),
  };
}

/** @returns {import("../main.js").View} */
export function tailsView() {
  const input = textInput({ size: 12, required: true });
  const map = new ChartMap();
  const table = new PeriodTable("tail", "20,7");
  /** @type {import("./periods.js").Periods | undefined} */
  let periods;
  const search = form("Show", () => go({ view: "tails", board: input.value }), field("Rows × third row", input));
  const examples = html("p", { class: "chips" }, ...EXAMPLES.map((board) => link({ view: "tails", board }, board)));
  return {
    parts: [html("div", { class: "toolbar" }, search, examples), map.root, table.root],
    async show({ board = EXAMPLES[0] }, signal) {
      fillIn(input, board);
      await map.load(`tails ${board}`, signal, async () => {
        table.clear();
        /** @type {(Row | Tail)[]} */
        const found = await get("periods", { board }, signal);
        const tails = found.map((each) => ("r" in each ? { ...each, tail: [each.r] } : each));
        const largest = tails[tails.length - 1].tail;
        periods = { rows: largest.length + 2, last: largest[0], tails, total: tails.length };
        return chartOf(tails);
      });
      if (periods) table.show(periods);
    },
  };
}
