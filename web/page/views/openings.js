// The winning first moves of every board within one.

import { go, link } from "../address.js";
import { get, sidesOf } from "../api.js";
import { counted, field, fillIn, form, html, textInput } from "../dom.js";
import { List, row } from "../list.js";
import { grid } from "../maps/chart.js";
import { ChartMap } from "../maps/map.js";
import { cellText } from "../shape.js";

/** @import {Openings} from "../api.js" */
/** @import {Chart} from "../maps/chart.js" */

const EXAMPLES = ["12x14", "6x60", "3x500", "3x3x12"];
const BY_COUNT = [
  { name: "no move", colour: "nothing" },
  { name: "one winning opening", colour: "scale-1" },
  { name: "two", colour: "scale-4" },
  { name: "three", colour: "scale-5" },
  { name: "four or more", colour: "scale-6" },
];

/** @param {Openings} board */
const nameOf = (board) => sidesOf(board).join("x");

/** @param {Openings} board */
const movesOf = (board) => board.openings.map(cellText).join(" ");

/**
 * @param {Openings[]} boards By their sides, so the last is the whole, unless they are those of some cells.
 * @param {string} asked
 * @returns {Chart}
 */
function chartOf(boards, asked) {
  const whole = sidesOf(boards[boards.length - 1]);
  const isBox = whole.length > 2;
  /** @type {Pick<Chart, "describe" | "position" | "columns" | "record">} */
  const common = {
    describe: (index) => {
      const board = boards[index];
      return `${nameOf(board)} has ${counted(board.openings.length, "winning opening")}${movesOf(board) && ": "}${movesOf(board)}`;
    },
    position: (index) => nameOf(boards[index]),
    columns: [...(isBox ? ["sides"] : ["rows", "cols"]), "openings"],
    record: (index) => [
      ...(isBox ? [nameOf(boards[index])] : sidesOf(boards[index])),
      boards[index].openings.map((cell) => cell.join(":")).join(" "),
    ],
  };
  // Three rows come without the thinner boards, and have one opening each.
  const short = isBox ? -1 : [0, 1].findIndex((axis) => boards.every((board) => sidesOf(board)[axis] === 3));
  if (short >= 0) {
    const [line, along] = short ? ["column", "row"] : ["row", "column"];
    return {
      ...common,
      title: `Winning openings of ${short ? "n×3" : "3×n"}, for n ≤ ${whole[1 - short]}`,
      axes: ["n", `${along} of the opening`],
      isGrid: false,
      kinds: ["scale-6", "dot", "accent"].map((colour, index) => ({ name: `in ${line} ${index + 1}`, colour })),
      marks: boards.map((board) => {
        const [cell] = board.openings;
        return { x: sidesOf(board)[1 - short], y: cell[1 - short], kind: cell[short] - 1 };
      }),
    };
  }
  const cells = boards.map((board) => ({
    across: sidesOf(board)[whole.length - 1],
    others: sidesOf(board).slice(0, -1),
    kind: Math.min(board.openings.length, BY_COUNT.length - 1),
  }));
  return {
    ...common,
    ...grid(cells, "×"),
    title: `Winning openings of the ${isBox ? "boxes" : "boards"} within ${/cell/i.test(asked) ? asked : whole.join("×")}`,
    axes: isBox ? ["last side", "other sides"] : ["columns", "rows"],
    kinds: BY_COUNT,
    label: (index) => {
      const { openings } = boards[index];
      return openings.length > 1 ? `×${openings.length}` : String(openings);
    },
  };
}

/** @returns {import("../main.js").View} */
export function openingsView() {
  const input = textInput({ size: 12, required: true });
  const map = new ChartMap();
  const several = new List();
  const search = form("Show", () => go({ view: "openings", board: input.value }), field("Within the board", input));
  const examples = html("p", { class: "chips" }, ...EXAMPLES.map((board) => link({ view: "openings", board }, board)));
  return {
    parts: [
      html("div", { class: "toolbar" }, search, examples),
      map.root,
      html("section", { class: "card side" }, html("h2", {}, "More than one opening"), several.root),
    ],
    async show({ board = EXAMPLES[0] }, signal) {
      fillIn(input, board);
      await map.load(`openings ${board}`, signal, async () => {
        several.clear();
        /** @type {Openings[]} */
        const boards = await get("openings", { board }, signal);
        several.show(
          ["Board", "Winning openings"],
          boards.filter((found) => found.openings.length > 1),
          (found) => row(link({ position: nameOf(found) }, nameOf(found)), movesOf(found)),
          "There is none.",
        );
        return chartOf(boards, board);
      });
    },
  };
}
