// Plays sounds and events through the game's own engine.

import { api } from "../api.js";
import { complain } from "../ui/toast.js";
import { editsSettled } from "./edits.js";
import { explained, selectionSettled } from "./selection.js";

/** @import { Audition } from "../protocol.js" */

/** What events are auditioned with. With no distance, they are unpositioned. */
export const trial = {
  /** @type {Map<string, number>} */
  params: new Map(),
  /** @type {number | undefined} */
  distance: undefined,
};

/** @param {Audition} audition */
async function play(audition) {
  await editsSettled();
  await api.audition(audition).catch(complain);
}

/** @param {string} sound */
export function playSound(sound) {
  return play({ sound });
}

export async function playSelection() {
  await selectionSettled();
  const event = explained();
  if (!event) return;
  const keys = event.cascade.rules.flatMap((rule) => rule.settings.map(({ key }) => key));
  const used = [...trial.params].filter(([name]) => keys.some((key) => key.includes(name)));
  await play({
    subject: event.subject,
    params: Object.fromEntries(used),
    distance: trial.distance,
  });
}

export function stopAudition() {
  return play({});
}
