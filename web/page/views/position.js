// One position, with every move judged.

import { aim, current, go, link, record, undoButton } from "../address.js";
import { ask, remember } from "../board/ask.js";
import { Board } from "../board/board.js";
import { Hints, valueText } from "../board/hints.js";
import { MoveList } from "../board/moves.js";
import { Verdict } from "../board/verdict.js";
import { counted, field, fillIn, form, html, options, textInput } from "../dom.js";
import { Saver, rasterise } from "../save.js";
import { cellText, read, write } from "../shape.js";

/** @import {Probe} from "../api.js" */

const EXAMPLES = [
  ["8x10", "Two openings"],
  ["5,5,3", "A lost position"],
  ["inf,inf,3", "Infinite rows"],
  ["1000000000000000000,999999999999999900,120", "Huge rows"],
  ["3x3x3", "A box"],
];

/** @returns {import("../main.js").View} */
export function positionView() {
  const input = textInput({ class: "wide", placeholder: "5,5,3 or 4x7", required: true });
  const kinds = html(
    "select",
    {},
    ...options([
      ["", "As known"],
      ["depth", "Plies"],
      ["grundy", "Grundy values"],
    ]),
  );
  const open = (/** @type {string} */ position) => go({ position, values: kinds.value });
  kinds.addEventListener("change", () => go({ ...current(), values: kinds.value }));
  const board = new Board((shape) => open(remember(shape)), true);
  const verdict = new Verdict();
  const moves = new MoveList((cell) => board.point(cell));
  const saver = new Saver();
  const play = html("a", { class: "button" }, "Play from here");
  const search = form("Show", () => open(input.value), field("Position", input), field("Values", kinds));
  const examples = html("p", { class: "chips" }, ...EXAMPLES.map(([position, name]) => link({ position }, name)));
  const actions = html("div", { class: "actions" }, board.cellForm.root, undoButton(), play, ...saver.buttons);

  /** @param {Probe} probe */
  function showAnswer(probe) {
    const shape = read(probe.position);
    const wins = probe.outcome === "N";
    board.show(shape, new Hints(probe));
    const source = probe.table ? `from the ${probe.table} table` : "solved on the spot";
    const cells = probe.winning_moves.map((step) => cellText(step.move));
    const more = probe.may_have_more_moves ? ", and there may be one more" : "";
    const winning = wins ? `${counted(cells.length, "winning move")}: ${cells.join(" ")}${more}` : "No winning move";
    const title = `The player to move ${wins ? "wins" : "loses"}${valueText(probe)}`;
    verdict.show(probe.outcome, wins ? "good" : "bad", title, `${winning} · ${source} · ${write(shape)}`);
    moves.show(probe);
    saver.offer({
      name: `position ${write(shape)} ${kinds.value}`,
      part: moves.isCutShort ? `only ${counted(probe.moves.length, "move")}` : "",
      picture: () => rasterise(board.picture),
      records: () => moves.records(),
    });
  }

  /** @param {import("../shape.js").Shape} [shape] */
  function showUnjudged(shape) {
    board.show(shape);
    verdict.show("?", "neutral", "Not judged", shape ? write(shape) : "");
    moves.clear();
    saver.offer();
  }

  return {
    parts: [
      html("div", { class: "toolbar" }, search, examples),
      html("section", { class: "card main" }, verdict.root, board.root, actions),
      moves.root,
    ],
    async show({ position = "4x7", values = "" }, signal) {
      record({ position });
      fillIn(input, position);
      kinds.value = values;
      aim(play, { view: "play", position }, []);
      board.expire();
      showAnswer(await ask({ position, values }, signal, showUnjudged));
    },
  };
}
