// The controls for a number, a random one, and a fixed list of them.

import { newGesture } from "../state/edits.js";
import { h, on } from "../ui/dom.js";
import { numberField, SETTLE, showIn } from "../ui/fields.js";
import { tidy } from "../ui/format.js";
import { setBusy } from "../ui/redraw.js";
import { button } from "../ui/widgets.js";
import { hintOf, rangeOf } from "./hints.js";
import { named } from "./slot.js";

/** @import { Shape, Value } from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Slot } from "./slot.js" */

/**
 * It saves as it moves, so that the game is heard to follow. One drag is one step of undo.
 * @param {Slot} slot
 * @param {ReturnType<typeof rangeOf>} range
 * @param {HTMLInputElement} field Shows the value meanwhile.
 */
function slider(slot, { slider: [low, high] = [0, 1], step, unit }, field) {
  const value = Number(slot.value);
  const isInOctaves = unit === "Hz" && low > 0 && value > 0;
  const place = isInOctaves ? Math.log2 : Number;
  // On its steps, which a range counts from its low end.
  const least = isInOctaves ? Math.min(low, value) : Math.floor(Math.min(low, value) / step) * step;
  const [min, max] = [least, Math.max(high, value)].map((end) => tidy(place(end)));
  const attributes = { type: "range", min, max, step: isInOctaves ? 0.05 : step };
  const element = h("input", { ...attributes, ...named(slot, "slider") });
  element.valueAsNumber = place(value);
  let [timer, isByKey, gesture] = [0, false, ""];
  const end = () => {
    clearTimeout(timer);
    setBusy(element, false);
    gesture = "";
  };
  return on(element, {
    keydown: () => (isByKey = true),
    pointerdown: () => (isByKey = false),
    pointerup: end,
    pointercancel: end,
    blur: end,
    input() {
      const at = element.valueAsNumber;
      const moved = isInOctaves
        ? Number((2 ** at).toPrecision(2))
        : Math.max(at, Math.min(low, value));
      setBusy(element, true);
      showIn(field, `${moved}`);
      slot.save(moved, { gesture: (gesture ||= newGesture()), isPassing: true });
      clearTimeout(timer);
      if (isByKey) timer = setTimeout(end, SETTLE);
    },
  });
}

/**
 * Where one number may not pass the next, the other gives way.
 * @param {number[]} values
 * @param {number} moved Its index.
 * @param {number} gap What must stay between them.
 */
function follow(values, moved, gap) {
  const [low, high] = values;
  if (moved > 1 || high > low || (high === low && !gap)) return values;
  return moved
    ? values.with(0, Math.max(tidy(high - gap), gap ? 0 : high))
    : values.with(1, tidy(low + gap));
}

/**
 * @param {Slot} slot
 * @param {Shape} form A list of a fixed length, of numbers or of such lists.
 * @param {string[]} [parts] Their names.
 * @returns {Child[]}
 */
export function tupleControl(slot, form, parts = hintOf(slot.key).parts) {
  const items = Array.isArray(form.items) ? form.items : [];
  const names = parts ?? form.title?.match(/\w+/g) ?? [];
  const units = new Set(items.map((item) => item["x-unit"]));
  const isOrdered = /^\[(low, high|inner, outer)/.test(form.title ?? "");
  /** @type {(value: Value) => Value[]} A number that has just become a range is both its ends. */
  const listOf = (value) =>
    Array.isArray(value) ? /** @type {Value[]} */ (value) : items.map(() => value);
  const fields = items.map((item, index) => {
    const value = listOf(slot.value)[index];
    /** @type {(change: (old: Value) => Value) => Promise<boolean>} */
    const update = (change) =>
      slot.save((whole) => {
        const old = listOf(whole);
        const changed = old.with(index, change(old[index]));
        // A loop may not be empty, so it keeps its length.
        const gap = slot.key.at(-1) === "loop_region" ? Number(old[1]) - Number(old[0]) : 0;
        return isOrdered ? follow(changed.map(Number), index, gap) : changed;
      });
    if (Array.isArray(item.items)) {
      /** @type {Slot["save"]} */
      const save = (inner) =>
        update((old) => (typeof inner === "function" ? inner(old) : inner) ?? old);
      const [id, name] = [slot.id, slot.name].map((text) =>
        index ? `${text} ${index + 1}` : text,
      );
      return h("div", "line", tupleControl({ ...slot, id, name, value, save }, item));
    }
    /** @param {number | undefined} typed */
    const save = (typed) => {
      if (typed === undefined) throw new Error(`${slot.name} needs its ${names[index]}.`);
      return update(() => typed);
    };
    const field = numberField(
      Number(value),
      rangeOf(item),
      save,
      named(slot, index ? names[index] : ""),
    );
    const unit = index === items.length - 1 && units.size === 1 && h("span", "unit", ...units);
    return h("label", "part", h("span", "dim", names[index]), field, unit);
  });
  return items.some((item) => item.items) ? [h("div", "lines", fields)] : fields;
}

/**
 * @param {Slot} slot
 * @param {Shape} form
 * @param {boolean} mayBeRandom
 * @param {string} [part] Of its name, where it stands beside a menu.
 * @returns {Child[]}
 */
export function numberControl(slot, form, mayBeRandom, part) {
  const range = rangeOf(form, hintOf(slot.key));
  const isRandom = Array.isArray(slot.value);
  /** @param {Value} old */
  const toggled = (old) => {
    const [low, high] = [old, old].flat().map(Number);
    const spread = Math.min(10 * range.step, 1);
    const widened = [Math.max(low - spread, range.min), Math.min(low + spread, range.max)];
    return Array.isArray(old) ? tidy((low + high) / 2) : widened.map(tidy);
  };
  const vary = button("±", () => slot.save(toggled), {
    ...named(slot, "at random"),
    class: "bare option",
    title: "A new value for each play",
    "aria-pressed": isRandom,
  });
  if (isRandom) {
    const pair = { title: "[low, high]", items: [form, form] };
    return [...tupleControl(slot, pair, ["from", "to"]), vary];
  }
  const save = (/** @type {number | undefined} */ typed) => slot.save(typed ?? null);
  const field = numberField(Number(slot.value), range, save, named(slot, part));
  if (part) return [field];
  const unit = h("span", "unit", range.unit);
  return [field, unit, range.slider && slider(slot, range, field), mayBeRandom && vary];
}
