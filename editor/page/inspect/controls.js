// The control for one value of a rule.

import { playSound } from "../state/audition.js";
import { busNames, isMissing } from "../state/catalog.js";
import { h, on } from "../ui/dom.js";
import { numberField, SETTLE, showIn, textField } from "../ui/fields.js";
import { tidy, toml } from "../ui/format.js";
import { setBusy } from "../ui/redraw.js";
import { button, iconButton, menu } from "../ui/widgets.js";

/** @import { Value } from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Range } from "../ui/fields.js" */
/** @import { Key } from "./keys.js" */

/**
 * @typedef {object} Slot
 * @property {string} id Tells it from all others on the page.
 * @property {string} name
 * @property {Value} value
 * @property {(value: Value | null) => void} save Null removes the key.
 */

const ANY = { min: -Infinity, max: Infinity, step: 1 };

/** @type {(slot: Slot, part?: string) => Record<string, string>} */
const named = ({ id, name }, part = "") => ({
  "aria-label": `${name} ${part}`.trim(),
  "data-focus": `${id} ${part}`.trim(),
});

/**
 * @param {Slot} slot
 * @param {Key} key
 * @param {HTMLInputElement} field Shows the value while the slider moves.
 */
function slider(slot, { slider: [low, high] = [0, 1], range = ANY, unit }, field) {
  const isInOctaves = unit === "Hz";
  const place = isInOctaves ? Math.log2 : Number;
  const value = Number(slot.value);
  const [min, max] = [Math.min(low, value), Math.max(high, value)].map((end) => place(end));
  const step = isInOctaves ? 0.1 : range.step;
  const element = h("input", { type: "range", min, max, step, ...named(slot, "slider") });
  element.valueAsNumber = place(value);
  const read = () =>
    isInOctaves ? Number((2 ** element.valueAsNumber).toPrecision(2)) : element.valueAsNumber;
  let [timer, isByKey] = [0, false];
  const commit = () => {
    clearTimeout(timer);
    if (!element.hasAttribute("data-busy")) return;
    setBusy(element, false);
    if (read() !== value) slot.save(read());
  };
  return on(element, {
    keydown: () => (isByKey = true),
    pointerdown: () => (isByKey = false),
    pointerup: commit,
    blur: commit,
    input() {
      setBusy(element, true);
      showIn(field, `${read()}`);
      clearTimeout(timer);
      if (isByKey) timer = setTimeout(commit, SETTLE);
    },
  });
}

/**
 * @param {Slot} slot
 * @param {[name: string, range: Range][]} parts
 */
function several(slot, parts) {
  const values = [slot.value].flat().map(Number);
  return parts.map(([part, range], index) => {
    /** @param {number | undefined} value */
    const save = (value) => {
      if (value === undefined) throw new Error(`${slot.name} needs its ${part}.`);
      values[index] = value;
      slot.save([...values]);
    };
    const field = numberField(values[index], range, save, named(slot, index ? part : ""));
    return h("label", "part", h("span", "dim", part), field);
  });
}

/** @type {Record<Key["control"], (slot: Slot, key: Key) => Child[]>} */
const CONTROLS = {
  number(slot, key) {
    const { value, save } = slot;
    const { range = ANY } = key;
    const unit = h("span", "unit", key.unit);
    const [low, high] = [value, value].flat().map(Number);
    const isRandom = Array.isArray(value);
    const spread = Math.min(10 * range.step, 1);
    const widened = [Math.max(low - spread, range.min), Math.min(low + spread, range.max)];
    const vary = button("±", () => save(isRandom ? tidy((low + high) / 2) : widened.map(tidy)), {
      ...named(slot, "at random"),
      class: "bare option",
      title: "A new value for each play",
      "aria-pressed": isRandom,
    });
    if (isRandom) return [...several(slot, Object.entries({ from: range, to: range })), unit, vary];
    const field = numberField(low, range, (typed) => save(typed ?? null), named(slot));
    return [field, unit, slider(slot, key, field), key.isRandom && vary];
  },
  numbers(slot, { parts = [], unit, word, first }) {
    const isWord = typeof slot.value === "string";
    const fields = isWord ? [] : [...several(slot, parts), h("span", "unit", unit)];
    if (!word) return fields;
    const option = { ...named(slot, word), class: "bare option", "aria-pressed": isWord };
    return [...fields, button(word, () => slot.save(isWord ? first : word), option)];
  },
  switch(slot) {
    const box = h("input", { type: "checkbox", checked: slot.value === true, ...named(slot) });
    return [h("label", "part", on(box, { change: () => slot.save(box.checked) }), `${slot.value}`)];
  },
  choice(slot, { options = [], range, unit = "" }) {
    const { value, save } = slot;
    if (!range) return [menu(options, `${value}`, save, named(slot))];
    const isNumber = typeof value === "number";
    /** @param {string} option */
    const choose = (option) => save(option === unit ? 1 : option);
    return [
      isNumber && numberField(value, range, (typed) => save(typed ?? null), named(slot, unit)),
      menu([...options, unit], isNumber ? unit : `${value}`, choose, named(slot)),
    ];
  },
  bus(slot) {
    const names = new Set([...busNames.value, `${slot.value}`]);
    return [menu([...names], `${slot.value}`, slot.save, named(slot))];
  },
  sounds(slot) {
    const paths = [slot.value].flat().map(String);
    /** @param {number} index Past the last, it adds one. */
    const field = (index) => {
      /** @param {string} text */
      const save = (text) => {
        const changed = paths.toSpliced(index, 1, ...(text.trim() ? [text.trim()] : []));
        slot.save(changed.length === 1 ? changed[0] : changed);
      };
      const placeholder = paths.length ? "add a variation" : "silent on purpose";
      const attributes = { ...named(slot, index ? `${index + 1}` : ""), list: "sounds" };
      return textField(paths[index] ?? "", save, { ...attributes, placeholder });
    };
    const lines = paths.map((path, index) => {
      const play = iconButton("play", `Play ${path}`, () => playSound(path));
      const after = isMissing(path)
        ? h("span", "badge bad", "missing")
        : !/[*?]/.test(path) && play;
      return h("div", "line", field(index), after);
    });
    const another = h("div", paths.length ? "line another" : "line", field(paths.length));
    return [h("div", "lines", lines, another)];
  },
  text: (slot) => [textField(`${slot.value}`, slot.save, named(slot))],
  table: (slot) => [jsonField(slot, 'a table, such as {"rumble": 0.5}')],
};

/**
 * @param {Slot} slot
 * @param {string} wanted What it takes, in words.
 */
export function jsonField(slot, wanted) {
  /** @param {string} text */
  const save = (text) => {
    let value;
    try {
      value = text.trim() ? JSON.parse(text) : null;
    } catch (cause) {
      throw new Error(`${slot.name} takes ${wanted}.`, { cause });
    }
    slot.save(value);
  };
  const text = Array.isArray(slot.value) ? toml(slot.value) : JSON.stringify(slot.value);
  return textField(text, save, named(slot));
}

/**
 * @param {Slot} slot
 * @param {Value} first What it becomes when it is turned on again.
 */
export function offSwitch(slot, first) {
  const isOff = slot.value === false;
  return button("off", () => slot.save(isOff ? first : false), {
    ...named(slot, isOff ? "" : "off"),
    class: "bare option",
    title: "false: clears what weaker rules set",
    "aria-pressed": isOff,
  });
}

/**
 * @param {Slot} slot
 * @param {Key | undefined} key
 */
export function control(slot, key) {
  if (!key) return [jsonField(slot, "a value in JSON")];
  if (!key.clears) return CONTROLS[key.control](slot, key);
  const shown = slot.value === false ? [] : CONTROLS[key.control](slot, key);
  return [...shown, offSwitch(slot, key.first)];
}
