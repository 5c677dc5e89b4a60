// One position, with every move judged.

import { current, go, href, link, undoButton } from "../address.js";
import { ask } from "../board/ask.js";
import { Board } from "../board/board.js";
import { Hints, valueText } from "../board/hints.js";
import { Verdict } from "../board/verdict.js";
import { counted, field, form, html, options, textInput } from "../dom.js";
import { List, clipped, row } from "../list.js";
import { Saver, rasterise } from "../save.js";
import { cellText, exact, read, write } from "../shape.js";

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
  const board = new Board((shape) => open(write(shape)), true);
  const [verdict, moves, saver] = [new Verdict(), new List(), new Saver()];
  const [play, count] = [html("a", { class: "button" }, "Play from here"), html("span", { class: "faint" })];
  const search = form("Show", () => open(input.value), field("Position", input), field("Values", kinds));
  const examples = html("p", { class: "chips" }, ...EXAMPLES.map(([position, name]) => link({ position }, name)));
  const actions = html("div", { class: "actions" }, board.biteForm(), undoButton(), play, ...saver.buttons);

  /** @param {Probe} probe */
  function showMoves(probe) {
    const value = /** @type {const} */ (["plies", "grundy"]).find((name) => probe.moves[0]?.[name] !== undefined);
    /** @param {Probe["moves"][number]} step */
    const rowOf = (step) => {
      const [position, wins] = [write(read(step.result)), step.outcome === "P"];
      const element = row(
        link({ position, values: kinds.value }, cellText(step.move)),
        html("td", { class: wins ? "wins" : "faint" }, wins ? "★ wins" : "loses"),
        ...(value ? [step[value] ?? ""] : []),
        clipped(position),
      );
      for (const type of ["pointerenter", "focusin"])
        element.addEventListener(type, () => board.point(step.move.map(exact)));
      for (const type of ["pointerleave", "focusout"]) element.addEventListener(type, () => board.point());
      return element;
    };
    const headings = ["Bite", "Result", ...(value ? [value === "plies" ? "Plies left" : "Grundy"] : []), "Leaves"];
    moves.show(headings, probe.moves, rowOf, "Only the poison is left.");
    count.textContent = `${probe.more_moves ? "the first " : ""}${probe.moves.length.toLocaleString("en")}, best first`;
  }

  /** @param {Probe} probe */
  function showAnswer(probe) {
    const [shape, wins] = [read(probe.position), probe.outcome === "N"];
    board.show(shape, new Hints(probe));
    const source = probe.table ? `from the ${probe.table} table` : "solved on the spot";
    const winning = wins ? counted(probe.winning_moves.length, "winning move") : "No winning move";
    const title = `The player to move ${wins ? "wins" : "loses"}${valueText(probe)}`;
    verdict.show(probe.outcome, wins ? "good" : "bad", title, `${winning} · ${source} · ${write(shape)}`);
    showMoves(probe);
    saver.offer({
      name: write(shape),
      picture: () => rasterise(board.picture),
      records: () => [
        ["move", "result", "outcome", "plies", "grundy"],
        ...probe.moves.map((step) => [
          step.move.join(":"),
          write(read(step.result)),
          step.outcome,
          step.plies,
          step.grundy,
        ]),
      ],
    });
  }

  /** @param {import("../shape.js").Shape} [shape] */
  function showUnjudged(shape) {
    board.show(shape);
    verdict.show("?", "neutral", "Not judged", shape ? write(shape) : "");
    moves.clear("");
    count.textContent = "";
    saver.offer();
  }

  return {
    parts: [
      html("div", { class: "toolbar" }, search, examples),
      html("section", { class: "card main" }, verdict.root, board.root, actions),
      html("section", { class: "card side" }, html("h2", {}, "Moves ", count), moves.root),
    ],
    async show({ position = "4x7", values = "" }, signal) {
      [input.value, kinds.value, play.href] = [position, values, href({ view: "play", position })];
      showAnswer(await ask({ position, values }, signal, showUnjudged));
    },
  };
}
