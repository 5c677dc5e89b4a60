// Runs one job at a time, and shows its state: working, refused, or with the server gone.

import { Refusal } from "./api.js";
import { button, html, withCode } from "./dom.js";

/** A job that ends sooner shows no sign of work, which would only flicker. */
export const PATIENCE_MS = 150;
const RETRY_MS = 1500;

/** @type {Record<number, [state: string, title: string]>} */
const REFUSALS = {
  0: ["gone", "The server is gone"],
  400: ["input", "That cannot be read"],
  414: ["uncovered", "Not covered"],
  422: ["uncovered", "Not covered"],
  431: ["uncovered", "Not covered"],
};

export const status = html("div", { id: "status", role: "status" });

let running = new AbortController();

/**
 * @param {string} state
 * @param {(Node | string)[]} children
 */
function show(state, ...children) {
  document.body.dataset.state = state;
  status.replaceChildren(...children);
}

export function isBusy() {
  return document.body.hasAttribute("aria-busy");
}

/**
 * Stops the job before it.
 * @template Result
 * @param {(signal: AbortSignal) => Promise<Result>} job
 * @returns {Promise<Result | undefined>} Nothing if it failed or was stopped.
 */
export async function run(job) {
  running.abort();
  const { signal } = (running = new AbortController());
  const again = button("Try again", () => run(job));
  const stop = button("Stop", () => {
    running.abort();
    show("stopped", html("strong", {}, "Stopped"), html("span", {}, "The server has dropped this work."), again);
  });
  const slow = setTimeout(() => signal.aborted || show("working", html("strong", {}, "Working…"), stop), PATIENCE_MS);
  document.body.setAttribute("aria-busy", "true");
  try {
    const result = await job(signal);
    signal.throwIfAborted();
    show("ready");
    return result;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) reportError(error);
    const [state, title] = (error instanceof Refusal && REFUSALS[error.status]) || ["failed", "This failed"];
    const why = html("span", {}, ...withCode(error instanceof Error ? error.message : String(error)));
    show(state, html("strong", {}, title), why, ...(state === "input" ? [] : [again]));
    if (state === "gone") awaitServer(signal, () => run(job));
  } finally {
    clearTimeout(slow);
    if (signal === running.signal) document.body.removeAttribute("aria-busy");
  }
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} then
 */
function awaitServer(signal, then) {
  const knock = () => fetch("icon.svg", { signal }).then(then, () => signal.aborted || awaitServer(signal, then));
  setTimeout(knock, RETRY_MS);
}
