// A game against perfect play. Its reply replaces the address of the user's move, so one step back undoes both.

import { current, go, href, undoButton } from "../address.js";
import { ask } from "../board/ask.js";
import { Board } from "../board/board.js";
import { Hints, valueText } from "../board/hints.js";
import { Verdict } from "../board/verdict.js";
import { field, form, html, options, textInput } from "../dom.js";
import { Saver, rasterise } from "../save.js";
import { cellText, exact, isOver, read, write } from "../shape.js";

/** How long the computer's bite shows before it is made. */
const PAUSE_MS = 600;

/** @returns {import("../main.js").View} */
export function playView() {
  const input = textInput({ class: "wide", placeholder: "4x7 or 5,5,3", required: true });
  const side = html(
    "select",
    {},
    ...options([
      ["", "You"],
      ["computer", "The computer"],
    ]),
  );
  const hinted = html("input", { type: "checkbox" });
  const hints = () => (hinted.checked ? "on" : "");
  hinted.addEventListener("change", () => go({ ...current(), hints: hints() }, "replace"));
  let start = "";
  const board = new Board(
    (shape) => go({ view: "play", position: write(shape), turn: "computer", start, hints: hints() }),
    false,
  );
  const [verdict, saver] = [new Verdict(), new Saver()];
  const analyse = html("a", { class: "button" }, "Analyse");
  const begin = () => go({ view: "play", position: input.value, turn: side.value, hints: hints() });
  const setup = form("New game", begin, field("Start from", input), field("First move", side));
  const actions = html("div", { class: "actions" }, board.biteForm(), undoButton(), analyse, saver.buttons[0]);

  /** @param {import("../shape.js").Shape} [shape] */
  function showUnjudged(shape) {
    board.show(shape);
    verdict.show("?", "neutral", "Not judged", "The game goes on only from a position that is solved.");
    saver.offer();
  }

  return {
    parts: [
      html("div", { class: "toolbar" }, setup, html("label", { class: "check" }, hinted, "Show hints")),
      html("section", { class: "card whole" }, verdict.root, board.root, actions),
    ],
    async show(query, signal) {
      const { position = "4x7", turn, last } = query;
      input.value = start = query.start ?? position;
      [hinted.checked, analyse.href, board.isLocked] = [!!query.hints, href({ position }), true];
      const probe = await ask({ position }, signal, showUnjudged);
      const [shape, isYours] = [read(probe.position), turn !== "computer"];
      board.isLocked = !isYours || isOver(shape);
      board.show(shape, hinted.checked ? new Hints(probe) : undefined);
      const picture = () => rasterise(board.picture);
      saver.offer({ name: write(shape), picture });
      const reply = last?.match(/^\d+(,\d+)+$/) ? `The computer bit (${last}). ` : "";
      if (isOver(shape)) {
        if (isYours) verdict.show("✕", "bad", "You lose", `${reply}You are left with the poison.`);
        else verdict.show("★", "good", "You win", "The computer is left with the poison.");
      } else if (isYours) {
        const hint = `With perfect play you ${probe.outcome === "N" ? "win" : "lose"}${valueText(probe)}.`;
        verdict.show(
          "▶",
          "neutral",
          "Your move",
          reply + (hinted.checked ? hint : "Whoever is left with the poison loses."),
        );
      } else {
        const [{ move, result }] = probe.moves;
        verdict.show("…", "neutral", `The computer bites ${cellText(move)}`, write(shape));
        board.point(move.map(exact));
        const next = { view: "play", position: write(read(result)), last: String(move), start, hints: hints() };
        setTimeout(() => signal.aborted || go(next, "replace"), PAUSE_MS);
      }
    },
  };
}
