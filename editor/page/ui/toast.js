// Says what an action did, or why it was refused.

import { fill, h } from "./dom.js";
import { iconButton } from "./widgets.js";

export const toasts = h("div", { class: "toasts", role: "status" });

let timer = 0;

/** Takes the message away, and says whether it was a failure. */
export function dismiss() {
  const wasFailure = toasts.querySelector(".refusal") !== null;
  clearTimeout(timer);
  fill(toasts);
  return wasFailure;
}

/** @param {string} text */
export function tell(text) {
  dismiss();
  fill(toasts, h("div", "toast", text));
  timer = setTimeout(dismiss, 3500);
}

/**
 * Shows a failure until it is dismissed or something else happens.
 * @param {unknown} error
 */
export function complain(error) {
  dismiss();
  const text = error instanceof Error ? error.message : String(error);
  const close = iconButton("close", "Dismiss (Esc)", dismiss);
  fill(toasts, h("div", { class: "toast refusal", role: "alert" }, h("pre", {}, text), close));
}
