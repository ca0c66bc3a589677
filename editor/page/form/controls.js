// The control for one value, chosen by its shape in the schema.

import { formsOf } from "../state/schema.js";
import { textsOf } from "../state/tables.js";
import { h, on } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { toml } from "../ui/format.js";
import { button, menu } from "../ui/widgets.js";
import { firstOf, firstOfForm, heightsOf, namesFor } from "./hints.js";
import { numberControl, tupleControl } from "./numbers.js";
import { named } from "./slot.js";
import { listControl, tagsControl } from "./texts.js";

/** @import { Shape, Value } from "../protocol.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Slot } from "./slot.js" */

/**
 * @param {Slot} slot
 * @param {string} wanted What it takes, in words.
 */
function jsonField(slot, wanted) {
  /** @param {string} text */
  const save = (text) => {
    let value;
    try {
      value = text.trim() ? JSON.parse(text) : null;
    } catch (cause) {
      throw new Error(`${slot.name} takes ${wanted}.`, { cause });
    }
    return slot.save(value);
  };
  const text = Array.isArray(slot.value) ? toml(slot.value) : JSON.stringify(slot.value);
  return textField(text, save, named(slot));
}

/** @type {(form: Shape) => boolean} */
const isNumber = ({ type }) => type === "number" || type === "integer";

/** @type {(form: Shape, value: Value) => boolean} */
function fits(form, value) {
  if (form.enum) return form.enum.includes(`${value}`.trim().toLowerCase());
  if (isNumber(form)) return typeof value === "number";
  return form.type === (Array.isArray(value) ? "array" : typeof value);
}

/**
 * @param {Slot} slot
 * @param {Shape} form
 * @param {string} [part] Of its name, beside a menu that has the whole.
 * @returns {Child[]}
 */
function formControl(slot, form, part) {
  if (isNumber(form)) return numberControl(slot, form, false, part);
  if (Array.isArray(form.items)) return tupleControl(slot, form);
  if (form.type === "object") return [jsonField(slot, 'a table, such as {"rumble": 0.5}')];
  if (form.type === "boolean") {
    const box = h("input", { type: "checkbox", checked: slot.value === true, ...named(slot) });
    return [h("label", "part", on(box, { change: () => slot.save(box.checked) }), `${slot.value}`)];
  }
  if (form.type !== "string") return [jsonField(slot, "a value in JSON")];
  const names = namesFor(slot.key.at(-1) ?? "", slot.table);
  const text = `${slot.value}`;
  if (names) return [menu([...new Set([...names, text])], text, slot.save, named(slot))];
  const list = form.title === "a file" && slot.key.at(-1) !== "geometry" ? "sounds" : undefined;
  return [textField(text, slot.save, { ...named(slot, part), list, placeholder: form.title })];
}

/**
 * A menu of words, and of the other forms that the value may take.
 * @param {Slot} slot
 * @param {Shape[]} forms
 */
function choiceControl(slot, forms) {
  /** @type {(form: Shape) => [label: string, value: Value][]} */
  const optionsOf = (form) => {
    if (form.enum) return form.enum.map((word) => [word, word]);
    if (form.type === "boolean") return [false, true].map((truth) => [`${truth}`, truth]);
    const label =
      form["x-unit"] ?? (form.type === "array" ? "range" : form.title?.replaceAll("`", ""));
    return [[label ?? `${form.type}`, firstOfForm(form, slot.key) ?? label ?? ""]];
  };
  const options = new Map(forms.flatMap(optionsOf));
  const form = forms.find((each) => fits(each, slot.value));
  const hasFields = form && !form.enum && form.type !== "boolean";
  const chosen = hasFields ? optionsOf(form)[0][0] : `${slot.value}`.trim().toLowerCase();
  const choose = (/** @type {string} */ label) => slot.save(options.get(label) ?? label);
  const words = menu([...new Set([...options.keys(), chosen])], chosen, choose, named(slot));
  return [
    words,
    ...(hasFields ? formControl({ ...slot, id: `${slot.id} value` }, form, chosen) : []),
  ];
}

/** @type {(slot: Slot, forms: Shape[]) => Child[]} */
function controlOf(slot, forms) {
  if (heightsOf({ anyOf: forms })) return [jsonField(slot, "points, such as [[0, 0], [100, -12]]")];
  const item = forms.map(({ items }) => items).find((items) => items && !Array.isArray(items));
  if (item && !Array.isArray(item) && item.type === "string") {
    const own = { ...slot, value: textsOf(slot.value).filter(Boolean) };
    return [item.title === "a tag" ? tagsControl(own) : listControl(own, item, slot.value === "")];
  }
  const [first, second] = forms;
  if (isNumber(first) && second?.title === "[low, high]") return numberControl(slot, first, true);
  return second || first.enum ? choiceControl(slot, forms) : formControl(slot, first);
}

/**
 * @param {Slot} slot
 * @param {Shape | undefined} shape
 */
export function control(slot, shape) {
  if (!shape) return [jsonField(slot, "a value in JSON")];
  const forms = formsOf(shape).filter((form) => form.const !== false && !form.properties);
  if (!forms.length) return [h("span", "fixed", toml(slot.value))];
  if (!formsOf(shape).some((form) => form.const === false)) return controlOf(slot, forms);
  const isOff = slot.value === false;
  const off = button(
    "off",
    () => (isOff ? slot.begin(firstOf(shape, slot.key)) : slot.save(false)),
    {
      ...named(slot, isOff ? "" : "off"),
      class: "bare option",
      title: "false: none, whatever weaker rules set",
      "aria-pressed": isOff,
    },
  );
  return [...(isOff ? [] : controlOf(slot, forms)), off];
}
