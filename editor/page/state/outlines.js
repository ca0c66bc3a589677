// Sounds' outlines. The server decodes each, so they are asked for one at a time, and kept.

import { api, Refusal } from "../api.js";
import { catalog } from "./catalog.js";

/** @import { Waveform } from "../protocol.js" */
/** @typedef {Waveform | string} Outline A text says why there is none. */

const MOST_KEPT = 2000;

/** @type {Map<string, {version: string, outline: Outline}>} */
const known = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * The last that was fetched, even if the files have changed since.
 * @param {string} sound
 * @param {number} points
 */
export function lastOutline(sound, points) {
  return known.get(`${points} ${sound}`)?.outline;
}

/** @type {(sound: string, points: number) => boolean} */
export const isFresh = (sound, points) =>
  known.get(`${points} ${sound}`)?.version === catalog.value.soundsVersion;

/**
 * @param {string} sound As `play` names it.
 * @param {number} points
 * @param {() => boolean} [isWanted] Asked at its turn.
 * @returns {Promise<Outline | undefined>}
 */
export function fetchOutline(sound, points, isWanted = () => true) {
  if (isFresh(sound, points)) return Promise.resolve(lastOutline(sound, points));
  const fetched = queue.then(async () => {
    const version = catalog.value.soundsVersion;
    if (!isFresh(sound, points) && isWanted()) {
      const outline = await api
        .waveform(sound, points)
        .catch((error) => (error instanceof Refusal ? error.message : undefined));
      if (known.size >= MOST_KEPT) known.clear();
      if (outline) known.set(`${points} ${sound}`, { version, outline });
    }
    return lastOutline(sound, points);
  });
  queue = fetched;
  return fetched;
}
