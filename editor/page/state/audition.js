// Plays sounds and events through the game's own engine.

import { complain, warn } from "../ui/toast.js";
import { status } from "./connection.js";
import { editsSettled } from "./edits.js";
import { audition, isHeld } from "./holds.js";
import { explained, selectionSettled } from "./selection.js";
import { Signal } from "./signal.js";

/** @import { Audition, Cascade, Excerpt } from "../protocol.js" */

/** What events are auditioned with. With no distance, they are unpositioned. */
export const trial = {
  /** @type {Map<string, number>} */
  params: new Map(),
  /** @type {{distance?: number, speed?: number, count?: number}} */
  inputs: {},
  line: "",
};

/** The last audition, and when it began. */
export const auditioned = new Signal(/** @type {Audition & {at: number}} */ ({ at: 0 }));

let wasLooping = false;
// The top bar or another page may end it.
status.watch(() => {
  const isOver = wasLooping && !isHeld("loop");
  if (isOver && auditioned.value.excerpt?.loopFrom !== undefined) auditioned.value = { at: 0 };
  wasLooping = isHeld("loop");
});

/** @param {Audition} wanted */
async function play(wanted) {
  await editsSettled();
  try {
    const { silence } = await audition(wanted);
    auditioned.value = { ...wanted, at: performance.now() };
    if (silence) warn(`Nothing is heard. ${silence}`, true);
  } catch (error) {
    complain(error);
  }
}

/**
 * @param {string} sound
 * @param {Excerpt} [excerpt]
 */
export function playSound(sound, excerpt) {
  return play({ sound, excerpt });
}

/** @param {Cascade} cascade What its curves are over: `["speed"]`, or `["param", NAME]`. */
export function inputsOf({ rules }) {
  const keys = rules.flatMap(({ settings }) => settings.map(({ key }) => key));
  const curves = keys.map((key) => (key[0] === "layer" ? key.slice(2) : key));
  return curves
    .filter(([by]) => by === "by")
    .map((key) => key.slice(1, key[1] === "param" ? 3 : 2));
}

/** @param {Cascade} cascade */
export function speaks({ rules }) {
  const settings = rules.flatMap((rule) => rule.settings);
  return settings.some(({ value, loses }) => !loses && /\{line\}/i.test(JSON.stringify(value)));
}

/** @param {boolean} joins Whether it plays beside the last, as the game's events do. */
export async function playSelection(joins) {
  await selectionSettled();
  const event = explained();
  if (!event) return;
  const inputs = inputsOf(event.cascade);
  const used = [...trial.params].filter(([name]) => inputs.some((input) => input[1] === name));
  const line = (speaks(event.cascade) && trial.line) || event.subject.line;
  const subject = { ...event.subject, line };
  await play({ subject, params: Object.fromEntries(used), ...trial.inputs, joins });
}

export function stopAudition() {
  return play({});
}
