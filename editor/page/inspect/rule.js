// One table of the cascade, with a control for each of its keys. Values that lose are struck through.

import { h } from "../ui/dom.js";
import { toml, tomlKey } from "../ui/format.js";
import { iconButton } from "../ui/widgets.js";
import { addMenu } from "./adding.js";
import { control, jsonField, offSwitch } from "./controls.js";
import { KEYS, meaning } from "./keys.js";
import { curvePlots, firstCurve, innerKey, layerOf, layerPlot, layersIn } from "./plots.js";

/** @import { Setting, Table, Value } from "../protocol.js" */

/**
 * @typedef {object} Card
 * @property {string} id Tells it from the other tables.
 * @property {Table} table
 * @property {string} header
 * @property {string | undefined} place Its file and line, once it exists.
 * @property {Setting[]} settings
 * @property {(key: string) => Value | undefined} inEffect The value that wins the cascade.
 * @property {string[]} params Those that the event is known to have.
 * @property {(pairs: [key: string[], value: Value | null][], focus?: string[]) => void} save
 * @property {boolean} isReadOnly
 * @property {number} width Of a plot, in pixels.
 */

/**
 * @param {Card} card
 * @param {Setting} setting
 */
function settingRow({ id, save, isReadOnly }, setting) {
  const { key, value, loses } = setting;
  const inner = innerKey(setting);
  const name = inner.map(tomlKey).join(".");
  const slot = {
    id: `${id} ${key.join(".")}`,
    name,
    value,
    save: (/** @type {Value | null} */ changed) => save([[key, changed]]),
  };
  const controls = () => {
    if (inner[0] !== "by") return control(slot, KEYS[inner[0]]);
    const points = value !== false && jsonField(slot, "points, such as [[0, 0], [100, -12]]");
    return [points, offSwitch(slot, firstCurve(inner))];
  };
  const remove = iconButton("close", `Remove ${name}`, () => slot.save(null));
  return h(
    "div",
    { class: `setting ${loses ? "loses" : ""}`, "data-key": key.join(".") },
    h("span", { class: "key", title: [name, meaning(inner[0])].join("\n") }, name),
    h(
      "div",
      "value",
      isReadOnly ? h("span", "fixed", toml(value)) : controls(),
      loses && h("span", "why", loses),
    ),
    !isReadOnly && remove,
  );
}

/** @param {Card} card */
export function ruleCard(card) {
  const { header, place, settings, save, isReadOnly } = card;
  /** @param {string} [layer] */
  const rowsOf = (layer) =>
    settings.filter((each) => layerOf(each) === layer).map((each) => settingRow(card, each));
  const layers = layersIn(settings).map((name, index) => {
    const remove = () => save([[["layer", name], null]]);
    const heading = h(
      "header",
      {},
      h("h4", {}, `layer.${tomlKey(name)}`),
      !isReadOnly && [addMenu(card, name), iconButton("close", `Remove the layer ${name}`, remove)],
    );
    return h("div", `layer colour-${(index + 1) % 6}`, heading, rowsOf(name));
  });
  return h(
    "article",
    { class: `rule ${place ? "" : "unwritten"}`, "aria-label": header },
    h(
      "header",
      {},
      h("h3", { title: header }, header),
      !isReadOnly && addMenu(card),
      h("span", { class: "place", title: place }, place),
    ),
    rowsOf(),
    layers,
    layerPlot(card),
    curvePlots(card),
  );
}
