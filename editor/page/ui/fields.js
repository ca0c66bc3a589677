// Fields for text and numbers. Enter or leaving saves one, and Escape puts it back.

import { drag, h, on, set } from "./dom.js";
import { tidy } from "./format.js";
import { setBusy } from "./redraw.js";
import { complain } from "./toast.js";

/** @typedef {import("./dom.js").Attributes} Attributes */
/** @typedef {{min: number, max: number, step: number, isWhole?: boolean}} Range */

/** Milliseconds after the last arrow key, so that a run of them is one edit. */
export const SETTLE = 350;

/**
 * By `data-focus`, the texts that were refused, each with the saved one that it was typed over. They stay
 * until they are mended or dropped.
 * @type {Map<unknown, {typed: string, over: string}>}
 */
const refused = new Map();

// Much of the page takes a click without taking the focus, and a field is saved as it loses that.
addEventListener(
  "pointerdown",
  ({ target }) => {
    const field = document.activeElement;
    if (field !== target && field instanceof HTMLInputElement && field.matches("[data-busy]"))
      field.blur();
  },
  true,
);

/** Whether a field holds a text that is not saved. */
export function hasUnsavedText() {
  return document.querySelector("input[data-busy], input[aria-invalid]") !== null;
}

/**
 * @param {string} text
 * @param {(text: string) => unknown} save May throw, or give a promise of `false`, to refuse the text.
 * @param {Attributes} attributes
 * @param {boolean} [givesWay] Whether a refused text goes once another control saves a value.
 */
export function textField(text, save, attributes, givesWay = false) {
  const id = attributes["data-focus"];
  const field = h("input", {
    value: text,
    spellcheck: "false",
    autocomplete: "off",
    ...attributes,
  });
  /** @param {string | undefined} typed */
  const keep = (typed) => {
    if (typed === undefined) refused.delete(id);
    else if (id) refused.set(id, { typed, over: field.defaultValue });
    set(field, { "aria-invalid": typed === undefined ? null : true });
  };
  const kept = refused.get(id);
  const stays = kept && kept.typed !== text && (!givesWay || kept.over === text);
  keep(stays ? (field.value = kept.typed) : undefined);

  const commit = async () => {
    setBusy(field, false);
    const [typed, before] = [field.value, field.defaultValue];
    keep(undefined);
    if (typed === before) return;
    field.defaultValue = typed;
    try {
      if ((await save(typed)) !== false) return;
    } catch (error) {
      complain(error);
    }
    field.defaultValue = before;
    if (!field.matches("[data-busy]")) keep(typed);
  };
  const commitTyped = () => field.matches("[data-busy]") && commit();
  return on(field, {
    input: () => setBusy(field, true),
    change: commitTyped,
    blur: commitTyped,
    keydown(event) {
      if (event.key === "Enter") commit();
      if (event.key !== "Escape" || field.value === field.defaultValue) return;
      event.stopPropagation();
      field.value = field.defaultValue;
      keep(undefined);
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
  if (field.hasAttribute("data-busy") || field.defaultValue === text) return;
  field.value = field.defaultValue = text;
  field.ariaInvalid = null;
}

/**
 * @param {string} text
 * @throws If it is not plainly a number.
 */
function parseNumber(text) {
  const plain = text.trim().replace("−", "-");
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) && isFinite(+plain)) return +plain;
  throw new Error(`“${text}” is not a number. Write it like -6 or 0.5.`);
}

/**
 * The arrow keys and a sideways drag step it: ten times as far with Shift, a tenth with Alt.
 * @param {number | undefined} value
 * @param {Range} range Bounds the steps. What is typed is for the catalog to judge.
 * @param {(value: number | undefined) => unknown} save An empty field gives `undefined`.
 * @param {Attributes} attributes
 */
export function numberField(value, range, save, attributes) {
  const read = (/** @type {string} */ text) => save(text.trim() ? parseNumber(text) : undefined);
  const field = textField(`${value ?? ""}`, read, { class: "number", ...attributes }, true);
  const commit = () => field.dispatchEvent(new Event("change"));
  /** @type {(from: number, steps: number, event: KeyboardEvent | PointerEvent) => void} */
  const move = (from, steps, event) => {
    const step = range.step * (event.shiftKey ? 10 : event.altKey && !range.isWhole ? 0.1 : 1);
    const [min, max] = [Math.min(range.min, from), Math.max(range.max, from)];
    field.value = `${tidy(Math.min(Math.max(from + steps * step, min), max))}`;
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
      let hasMoved = false;
      /** @param {PointerEvent} event */
      const scrub = (event) => {
        const steps = Math.trunc((event.clientX - down.clientX) / 4);
        // A hand that trembles changes nothing.
        hasMoved ||= steps !== 0;
        if (hasMoved) move(from, steps, event);
      };
      drag(field, down, scrub, () => {
        commit();
        field.focus();
        field.select();
      });
    },
  });
}
