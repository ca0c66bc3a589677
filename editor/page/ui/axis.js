// An axis of a plot: from values to shares of its length, and back.

import { tidy } from "./format.js";

/**
 * The round number (1, 2 or 5 times a power of ten) at or above `size`.
 * @param {number} size
 */
export function roundUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return tidy(([1, 2, 5].find((factor) => factor * power >= size * 0.999) ?? 10) * power);
}

/**
 * @typedef {object} Axis
 * @property {number[]} ticks
 * @property {(value: number) => number} share
 * @property {(share: number) => number} value Rounded to what is worth writing in a file.
 * @property {(value: number, steps: number) => number} nudge
 */

/**
 * An axis that holds all the values, with room to drag them further.
 * @param {number[]} values
 * @param {{min: number, max: number}} bounds
 * @returns {Axis}
 */
export function linearAxis(values, { min, max }) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span = most - least || Math.abs(most) || 1;
  const tick = roundUp(span / 5);
  const low = Math.max(least === 0 ? 0 : Math.floor(least / tick - 0.2) * tick, min);
  const high = Math.min(Math.ceil(most / tick + 0.2) * tick, max);
  const grain = roundUp(span / 100);
  const clamp = (/** @type {number} */ value) => tidy(Math.min(Math.max(value, min), max));
  const ticks = [];
  for (let at = Math.ceil(low / tick - 1e-6); at <= high / tick + 1e-6; at++) {
    ticks.push(tidy(at * tick));
  }
  return {
    ticks,
    share: (value) => (value - low) / (high - low),
    value: (share) => clamp(Math.round((low + share * (high - low)) / grain) * grain),
    nudge: (value, steps) => clamp(value + steps * grain),
  };
}

/**
 * Frequencies, in even octaves.
 * @returns {Axis}
 */
export function frequencyAxis() {
  const [low, high] = [20, 20_000];
  const clamp = (/** @type {number} */ value) => Math.min(Math.max(value, low), high);
  const round = (/** @type {number} */ value) => Number(clamp(value).toPrecision(2));
  return {
    ticks: [100, 1000, 10_000],
    share: (value) => Math.log(clamp(value) / low) / Math.log(high / low),
    value: (share) => round(low * (high / low) ** share),
    nudge: (value, steps) => round(value * 1.1 ** steps),
  };
}
