// The keys that work everywhere, and the sheet that lists all keys.

import { redo, undo } from "../state/edits.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";

const SHEET = [
  ["1 … 7", "Feed, Sites, Mixer, Map, Music, Dialogue, Catalog"],
  ["/", "Search"],
  [
    "↑ ↓ ← →",
    "Move in a list; fold and unfold; step a number, a point or a mark, with Shift by ten",
  ],
  ["Enter", "Open the details; assign the sound; add a point to a curve"],
  ["Esc", "Drop what is typed; dismiss a message; back to the list"],
  ["A I", "Assign, Inspect"],
  ["Space S", "Play, stop"],
  ["+", "Add the sound as a variation"],
  ["Delete", "Remove a point from a curve"],
  ["T F", "Retag, flag"],
  ["P", "Pause the feed"],
  ["Ctrl+Z Ctrl+Shift+Z", "Undo, redo"],
];

export function showKeys() {
  const rows = SHEET.flatMap(([keys, meaning]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => (key === "…" ? "to " : h("kbd", {}, key))),
    ),
    h("dd", {}, meaning),
  ]);
  const close = button("Close", () => dialog.close());
  const dialog = openDialog("Keys", h("dl", "sheet", rows), h("div", "actions", close));
}

const TYPING = "input:not([type=range], [type=checkbox], [type=radio]), select";

/** @param {Record<string, (() => unknown) | undefined>} actions By key, in lower case. */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (event.defaultPrevented || !(target instanceof Element) || target.closest("dialog")) return;
    const key = event.key.toLowerCase();
    let action = actions[key];
    if (ctrlKey || metaKey) {
      // Text that is not in the catalog has the browser's own undo.
      if (target.matches(`:is(${TYPING}):is([data-busy], [aria-invalid], [type=search], .trial *)`))
        return;
      action = { z: shiftKey ? redo : undo, y: redo }[key];
    } else if (key === "escape") {
      if (target.matches("[type=search]:not(:placeholder-shown)")) return;
    } else if (
      target.matches(key === " " ? `${TYPING}, button, summary, input:not([type=range])` : TYPING)
    ) {
      return;
    }
    if (!action || altKey) return;
    event.preventDefault();
    action();
  });
}
