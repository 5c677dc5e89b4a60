// A game against perfect play. Its reply replaces the address of the user's move, so one step back undoes both.

import { aim, amend, current, currentTrail, go, record, undoButton } from "../address.js";
import { Refusal, get } from "../api.js";
import { ask, remember } from "../board/ask.js";
import { Board } from "../board/board.js";
import { Hints, valueText } from "../board/hints.js";
import { Verdict } from "../board/verdict.js";
import { field, fillIn, form, html, options, textInput } from "../dom.js";
import { Saver, rasterise } from "../save.js";
import { bitten, cellText, exact, isOver, read, smallestBites, write } from "../shape.js";

/** @import {Probe} from "../api.js" */
/** @import {Shape} from "../shape.js" */

/** How long the computer's bite shows before it is made. */
const PAUSE_MS = 600;
const UNJUDGED = "A game needs the answers for a position and for what its moves leave.";

/**
 * A rule may answer for a position, as for any square, and not for what its moves leave. The smallest bites leave
 * the most to solve.
 * @param {Shape} shape
 * @param {AbortSignal} signal
 */
async function requirePlayable(shape, signal) {
  for (const cell of smallestBites(shape)) {
    await get("probe", { position: write(bitten(shape, cell)) }, signal).catch((error) => {
      if (!(error instanceof Refusal && error.status === 422)) throw error;
      throw new Refusal(422, `The computer could not answer a bite at ${cellText(cell)}: ${error.message}`);
    });
  }
}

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
  hinted.addEventListener("change", () => amend({ hints: hints() }));
  const board = new Board(
    (shape) => go({ ...current(), position: remember(shape), turn: "computer", last: "" }),
    false,
  );
  const verdict = new Verdict();
  const saver = new Saver();
  const analyse = html("a", { class: "button" }, "Analyse");
  const begin = () => go({ view: "play", position: input.value, turn: side.value, hints: hints() }, []);
  const setup = form("New game", begin, field("Start from", input), field("First move", side));
  const undo = undoButton({ turn: "", last: "" });
  const actions = html("div", { class: "actions" }, board.cellForm.root, undo, analyse, saver.buttons[0]);

  /** @param {Shape} [shape] */
  function showUnjudged(shape) {
    board.show(shape, undefined, UNJUDGED);
    verdict.show("?", "neutral", "Not judged", UNJUDGED);
    saver.offer();
  }

  /**
   * @param {Probe} probe
   * @param {AbortSignal} signal
   */
  function reply(probe, signal) {
    const shape = read(probe.position);
    const cell = probe.moves[0].move.map(exact);
    verdict.show("…", "neutral", `The computer bites ${cellText(cell)}`, write(shape));
    board.point(cell);
    board.reveal([cell]);
    const bite = () => amend({ position: remember(bitten(shape, cell)), turn: "", last: String(cell) });
    setTimeout(() => signal.aborted || bite(), PAUSE_MS);
  }

  return {
    parts: [
      html("div", { class: "toolbar" }, setup, html("label", { class: "check" }, hinted, "Show hints")),
      html("section", { class: "card whole" }, verdict.root, board.root, actions),
    ],
    async show({ position = "4x7", turn, last }, signal) {
      const isYours = turn !== "computer";
      if (!current().start) record({ position, start: position, first: isYours ? "" : "computer" });
      fillIn(input, current().start ?? "");
      fillIn(side, current().first === "computer" ? "computer" : "");
      hinted.checked = !!current().hints;
      aim(analyse, { position }, currentTrail());
      board.expire();

      const isStart = isYours && currentTrail().length === 0;
      const check = isStart ? (/** @type {Shape} */ shape) => requirePlayable(shape, signal) : undefined;
      const probe = await ask({ position }, signal, showUnjudged, check);
      const shape = read(probe.position);
      const lock = isOver(shape) ? "The game is over." : isYours ? "" : "It is the computer's turn.";
      board.show(shape, hinted.checked ? new Hints(probe) : undefined, lock);
      saver.offer({ name: `play ${write(shape)} ${hints() && "hints"}`, picture: () => rasterise(board.picture) });
      const lastBite = last?.match(/^\d+(,\d+)+$/) ? `The computer bit (${last}). ` : "";
      if (isOver(shape)) {
        if (isYours) verdict.show("✕", "bad", "You lose", `${lastBite}You are left with the poison.`);
        else verdict.show("★", "good", "You win", "The computer is left with the poison.");
      } else if (isYours) {
        const hint = `With perfect play you ${probe.outcome === "N" ? "win" : "lose"}${valueText(probe)}.`;
        const rule = "Whoever is left with the poison loses.";
        verdict.show("▶", "neutral", "Your move", lastBite + (hinted.checked ? hint : rule));
      } else {
        reply(probe, signal);
      }
    },
  };
}
