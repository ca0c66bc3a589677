// Says what an action did, or why it was refused.

import { fill, h } from "./dom.js";
import { iconButton } from "./widgets.js";

/** What must be read stays above what merely passes, so that a later success cannot hide it. */
const [lasting, passing] = [h("div"), h("div")];
export const toasts = h("div", { class: "toasts", role: "status" }, lasting, passing);

/** Milliseconds for which news is shown, and for which it cannot replace a failure. */
const [SHOWN, UNREAD] = [3500, 2500];

let [timer, complainedAt] = [0, 0];

/** Takes the messages away, and says whether one was to be dismissed. */
export function dismiss() {
  const wasLasting = lasting.hasChildNodes();
  clearTimeout(timer);
  [lasting, passing].forEach((part) => fill(part));
  return wasLasting;
}

/** @type {(toast: HTMLElement, time: number) => void} */
function pass(toast, time) {
  if (performance.now() - complainedAt > UNREAD) fill(lasting);
  fill(passing, toast);
  clearTimeout(timer);
  timer = setTimeout(() => fill(passing), time);
}

/** @type {(text: string, kind: string) => void} */
function stay(text, kind) {
  const close = iconButton("close", "Dismiss (Esc)", dismiss);
  fill(lasting, h("div", { class: `toast ${kind}`, role: "alert" }, h("p", {}, text), close));
  complainedAt = performance.now();
}

/** @param {string} text */
export function tell(text) {
  pass(h("div", "toast", text), SHOWN);
}

/**
 * Shows what is no failure, but may be a surprise.
 * @param {string} text
 * @param {boolean} [isPassing]
 */
export function warn(text, isPassing = false) {
  if (isPassing) pass(h("div", "toast caution", text), 2 * SHOWN);
  else stay(text, "caution");
}

/**
 * Shows a failure until it is dismissed or something else happens.
 * @param {unknown} error
 */
export function complain(error) {
  dismiss();
  stay(error instanceof Error ? error.message : String(error), "refusal");
}

/** @param {string} text A failure that is over. */
export function withdraw(text) {
  if (lasting.textContent === text) fill(lasting);
}
