// One table, with a control for each of its keys. Values that lose the cascade are struck through.

import { isReadOnly } from "../state/connection.js";
import { hasKeys, shapeAt } from "../state/schema.js";
import { isTable, startsWith } from "../state/tables.js";
import { h } from "../ui/dom.js";
import { toml, tomlKey } from "../ui/format.js";
import { iconButton } from "../ui/widgets.js";
import { addMenu, isBlock } from "./adding.js";
import { control } from "./controls.js";
import { unsetKeys } from "./effects.js";
import { curvePlots, layerPlot } from "./plots.js";
import { trimFigure } from "./trim.js";

/** @import { Setting, Shape, Table, Value } from "../protocol.js" */
/** @import { Options } from "../state/edits.js" */
/** @import { Content, Pairs } from "../state/tables.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Slot } from "./slot.js" */

/**
 * @typedef {object} Card
 * @property {string} id Tells it from the other tables.
 * @property {Table} table
 * @property {Shape} shape
 * @property {string} header
 * @property {string | undefined} place Its file and line, once it exists.
 * @property {Setting[]} settings
 * @property {Setting[]} inherited The source keys that it has from a weaker rule.
 * @property {string[][]} packed The keys whose values are a pack's.
 * @property {(key: string) => Value | undefined} inEffect The value that wins the cascade.
 * @property {string[]} params Those that its event is known to have.
 * @property {number} width Of a plot, in pixels.
 * @property {(key: string[], make: (content: Content) => Pairs, options?: Options & {verb?: string})
 *   => Promise<boolean>} save The key is the one that it is named after.
 * @property {(key: string[], update: import("./slot.js").Update, options?: Options) => Promise<boolean>} set
 * @property {(key: string[], first: Value | undefined) => void} begin Adds a key, and focuses it. With
 *   no first value, it is written once it has a text.
 * @property {(key: string[]) => void} focus
 */

/**
 * @param {Card} card
 * @param {Setting} setting
 * @param {string[]} block
 * @param {boolean} [isUnset] Whether its value is the default, and is not written.
 */
function settingRow(card, { key, value, loses }, block, isUnset = false) {
  const name = key.slice(block.length).map(tomlKey).join(".");
  const shape = shapeAt(card.shape, key);
  /** @type {Slot} */
  const slot = {
    id: `${card.id} ${key.join(".")}`,
    name,
    table: card.table,
    key,
    value,
    save: (update, options) => card.set(key, update, options),
    begin: (first) => card.begin(key, first),
  };
  const isPacked = card.packed.some((other) => startsWith(other, key));
  const isFixed = isReadOnly() || isPacked;
  const meaning = shape?.description ?? shapeAt(card.shape, key.slice(0, -1))?.description;
  return h(
    "div",
    { class: `setting ${loses ? "loses" : isUnset ? "unset" : ""}`, "data-key": key.join(".") },
    h("span", { class: "key", title: [name, meaning].join("\n") }, name),
    h(
      "div",
      "value",
      isFixed ? h("span", "fixed", toml(value)) : control(slot, shape),
      isPacked && h("span", "why", "set by a pack"),
      loses && h("span", "why", loses),
    ),
    !isFixed && !isUnset && iconButton("close", `Remove ${name}`, () => slot.save(null)),
  );
}

/**
 * @param {Card} card
 * @param {Child[]} [tools] For its heading.
 * @param {Child} [remark]
 */
export function tableCard(card, tools = [], remark = undefined) {
  const { header, place, settings } = card;
  /** @param {Setting} setting The inner table that it is shown in: a named one, or such as an `intro`. */
  const blockOf = ({ key }) => {
    const outer = shapeAt(card.shape, key.slice(0, 1)) ?? {};
    return key.length < 2 ? [] : key.slice(0, isBlock(outer) ? 2 : Number(!hasKeys(outer)));
  };
  /** @param {string[]} block */
  const rowsOf = (block) => {
    const own = settings.filter(
      (each) => startsWith(each.key, block) && blockOf(each).length === block.length,
    );
    const rows = own.filter(({ key, value }) => key.length > block.length || !isTable(value));
    const isPlay = (/** @type {Setting} */ { key }) => `${key.slice(block.length)}` === "play";
    return [
      ...rows.flatMap((each) => [
        settingRow(card, each, block),
        isPlay(each) && trimFigure(card, block),
      ]),
      ...(block.length ? [] : unsetKeys(card).map((each) => settingRow(card, each, block, true))),
    ];
  };
  const blocks = new Map(settings.map(blockOf).map((block) => [JSON.stringify(block), block]));
  blocks.delete("[]");
  let layers = 0;
  const inner = [...blocks.values()].map((block) => {
    const remove = iconButton("close", `Remove the ${block.join(" ")}`, () =>
      card.set(block, null),
    );
    const heading = h(
      "header",
      {},
      h(
        "h4",
        { title: shapeAt(card.shape, block.slice(0, 1))?.description },
        block.map(tomlKey).join("."),
      ),
      !isReadOnly() && [addMenu(card, block), remove],
    );
    return h(
      "div",
      `layer colour-${block[0] === "layer" ? ++layers % 6 : 0}`,
      heading,
      rowsOf(block),
    );
  });
  return h(
    "article",
    { class: `rule ${place ? "" : "unwritten"}`, "aria-label": header },
    h(
      "header",
      {},
      h("h3", { title: header }, header),
      !isReadOnly() && addMenu(card, []),
      h("span", { class: "place", title: place }, place),
      !isReadOnly() && tools,
    ),
    remark,
    rowsOf([]),
    inner,
    card.table[0] !== "music" && layerPlot(card),
    curvePlots(card),
  );
}
