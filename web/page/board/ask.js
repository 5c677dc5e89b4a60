// Asks the server about a position.

import { Refusal, get } from "../api.js";
import { read, write } from "../shape.js";
import { PATIENCE_MS } from "../status.js";

/** @import {Probe} from "../api.js" */
/** @import {Shape} from "../shape.js" */

const MOST_KNOWN = 200;
/**
 * The shapes of recent notations. Only the server reads notations, and a board must be drawn without it too.
 * @type {Map<string, Shape>}
 */
const known = new Map();

/**
 * The notation of a shape that may be asked about next.
 * @param {Shape} shape
 */
export function remember(shape, position = write(shape)) {
  known.delete(position);
  known.set(position, shape);
  const [oldest] = known.keys();
  if (known.size > MOST_KNOWN) known.delete(oldest);
  return position;
}

/**
 * If the answer is slow or refused, the last one must not stay on show: `unjudged` then gets the bare
 * position, or nothing while that is not known either.
 * @param {{position: string, values?: string}} query
 * @param {AbortSignal} signal
 * @param {(shape?: Shape) => void} unjudged
 * @param {(shape: Shape) => Promise<void>} [check] It may refuse a position that was answered.
 * @returns {Promise<Probe>}
 */
export async function ask(query, signal, unjudged, check) {
  const { position } = query;
  let isAnswered = false;
  const showBare = async () => {
    if (signal.aborted) return;
    unjudged(known.get(position));
    if (known.has(position)) return;
    const found = await get("position", { position }, signal).catch(() => undefined);
    if (found && !isAnswered) unjudged(known.get(remember(read(found.position), position)));
  };
  const slow = setTimeout(showBare, PATIENCE_MS);
  try {
    const probe = await get("probe", query, signal);
    const shape = read(probe.position);
    remember(shape, position);
    await check?.(shape);
    isAnswered = true;
    return probe;
  } catch (error) {
    if (error instanceof Refusal) await showBare();
    throw error;
  } finally {
    clearTimeout(slow);
  }
}
