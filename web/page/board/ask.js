// Asks the server about a position.

import { get } from "../api.js";
import { read } from "../shape.js";
import { PATIENCE_MS } from "../status.js";

/** @import {Probe} from "../api.js" */
/** @import {Shape} from "../shape.js" */

/**
 * If the answer is slow or refused, the last one must not stay on show: `unjudged` then gets the bare
 * position, or nothing if that cannot be read either.
 * @param {{position: string, values?: string}} query
 * @param {AbortSignal} signal
 * @param {(shape?: Shape) => void} unjudged
 * @returns {Promise<Probe>}
 */
export async function ask(query, signal, unjudged) {
  let isAnswered = false;
  const showBare = async () => {
    const found = await get("position", { position: query.position }, signal).catch(() => undefined);
    if (!isAnswered && !signal.aborted) unjudged(found && read(found.position));
  };
  const slow = setTimeout(showBare, PATIENCE_MS);
  try {
    const probe = await get("probe", query, signal);
    isAnswered = true;
    return probe;
  } finally {
    clearTimeout(slow);
    if (!isAnswered) await showBare();
  }
}
