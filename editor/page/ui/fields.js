// Fields for text and numbers. Enter or leaving saves one, and Escape puts it back.

import { drag, h, on } from "./dom.js";
import { tidy } from "./format.js";
import { setBusy } from "./redraw.js";
import { complain } from "./toast.js";

/** @typedef {import("./dom.js").Attributes} Attributes */
/** @typedef {{min: number, max: number, step: number, isWhole?: boolean}} Range */

/** Milliseconds after the last arrow key, so that a run of them is one edit. */
export const SETTLE = 350;

/**
 * @param {string} text
 * @param {(text: string) => void} save May throw, to refuse the text.
 * @param {Attributes} attributes
 */
export function textField(text, save, attributes) {
  const field = h("input", { value: text, spellcheck: "false", ...attributes });
  const commit = () => {
    setBusy(field, false);
    if (field.value === field.defaultValue) return;
    try {
      save(field.value);
      field.defaultValue = field.value;
    } catch (error) {
      field.value = field.defaultValue;
      complain(error);
    }
  };
  return on(field, {
    input: () => setBusy(field, true),
    change: commit,
    blur: commit,
    keydown(event) {
      if (event.key === "Enter") commit();
      if (event.key !== "Escape" || field.value === field.defaultValue) return;
      event.stopPropagation();
      field.value = field.defaultValue;
      setBusy(field, false);
    },
  });
}

/**
 * Shows a value that changed elsewhere, unless the user is typing another.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
export function showIn(field, text) {
  if (field.hasAttribute("data-busy") || field.value === text) return;
  field.value = field.defaultValue = text;
}

/**
 * @param {string} text
 * @throws If it is not plainly a number.
 */
export function parseNumber(text) {
  const plain = text.trim().replace("−", "-");
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) && isFinite(+plain)) return +plain;
  throw new Error(`“${text}” is not a number. Write it like -6 or 0.5.`);
}

/**
 * The arrow keys and a sideways drag step it: ten times as far with Shift, a tenth with Alt.
 * @param {number | undefined} value
 * @param {Range} range Bounds the steps. What is typed is for the catalog to judge.
 * @param {(value: number | undefined) => void} save An empty field gives `undefined`.
 * @param {Attributes} attributes
 */
export function numberField(value, range, save, attributes) {
  const read = (/** @type {string} */ text) => save(text.trim() ? parseNumber(text) : undefined);
  const field = textField(`${value ?? ""}`, read, { class: "number", ...attributes });
  const commit = () => field.dispatchEvent(new Event("change"));
  /** @type {(from: number, steps: number, event: KeyboardEvent | PointerEvent) => void} */
  const move = (from, steps, event) => {
    const step = range.step * (event.shiftKey ? 10 : event.altKey && !range.isWhole ? 0.1 : 1);
    field.value = `${tidy(Math.min(Math.max(from + steps * step, range.min), range.max))}`;
    setBusy(field, true);
  };
  let timer = 0;
  return on(field, {
    input: () => clearTimeout(timer),
    keydown(event) {
      const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!steps) return;
      event.preventDefault();
      move(Number(field.value) || 0, steps, event);
      clearTimeout(timer);
      timer = setTimeout(commit, SETTLE);
    },
    pointerdown(down) {
      if (document.activeElement === field || field.disabled) return;
      down.preventDefault();
      const from = Number(field.value) || 0;
      /** @param {PointerEvent} event */
      const scrub = (event) => move(from, Math.trunc((event.clientX - down.clientX) / 4), event);
      const untouched = field.value;
      drag(field, down, scrub, () => {
        if (!untouched && field.value === "0") field.value = "";
        commit();
        field.focus();
        field.select();
      });
    },
  });
}
