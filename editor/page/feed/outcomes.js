// What became of an event, in words and colours.

import { h } from "../ui/dom.js";
import { whole } from "../ui/format.js";

/** @import { Outcome, Row } from "../protocol.js" */

/** @type {Record<Outcome, [words: string, tone: string, meaning: string]>} */
const OUTCOMES = {
  played: ["played", "good", "It played."],
  unbound: ["no sound", "bad", "Unbound: no rule gives it a sound."],
  silent: ["silent", "dim", "Silent on purpose: play = []."],
  "out-of-range": ["out of range", "warn", "It is past its max distance."],
  cooldown: ["cooldown", "warn", "Its source played too recently."],
  limit: ["limit", "warn", "Too many of its kind were playing."],
  stolen: ["stolen", "warn", "A newer sound took its place."],
  paused: ["paused", "warn", "Its bus is paused."],
  late: ["late", "warn", "Its file took too long to load."],
  failed: ["failed", "bad", "Its file is missing or broken."],
  pending: ["waiting", "dim", "It loads, or waits for its delay."],
  control: ["control", "dim", "It changes or stops a sound that plays."],
};

/**
 * @param {Outcome} outcome
 * @param {number} [times]
 */
export function outcomeBadge(outcome, times) {
  const [words, tone, title] = OUTCOMES[outcome];
  const text = times === undefined ? words : `${whole(times)} ${words}`;
  return h("span", { class: `badge ${tone}`, title }, text);
}

/**
 * How often each outcome has happened, the commonest first.
 * @param {Row} row
 */
export function tally(row) {
  const counts = /** @type {[Outcome, number][]} */ (Object.entries(row.outcomes));
  return counts.filter(([, times]) => times > 0).sort((a, b) => b[1] - a[1]);
}
