// An effect's keys go by its `type`, as the schema's `x-types` and `x-needed` say.

import { keysOf, shapeOf } from "../state/schema.js";
import { valueAt } from "../state/tables.js";
import { firstOf } from "./hints.js";

/** @import { Entry, Shape, Value } from "../protocol.js" */
/** @import { Content, Pairs } from "../state/tables.js" */

const effectShape = () => shapeOf(["effect", "any"]);

/** @param {Value | undefined} type As the schema spells it. */
function kindOf(type) {
  const plain = (/** @type {unknown} */ word) => `${word}`.toLowerCase().replace(/[ _-]|:.*/g, "");
  return effectTypes().find((known) => plain(known) === plain(type)) ?? plain(type);
}

export function effectTypes() {
  return effectShape().properties?.type.anyOf?.[0].enum ?? [];
}

/** @type {(type: Value | undefined, key: Shape) => boolean} True of any key that is no effect's. */
export const isTakenBy = (type, key) => key["x-types"]?.includes(kindOf(type)) ?? true;

/** @param {Value} type The key without which it does not load, if that is a text for its user to give. */
export function textNeededBy(type) {
  const needed = keysOf(effectShape()).find(([, key]) => key["x-needed"]?.includes(kindOf(type)));
  return needed && firstOf(needed[1], [needed[0]]) === undefined ? needed[0] : undefined;
}

/**
 * What makes a table an effect of this type. The keys that it takes no longer go.
 * @param {Value} type
 * @param {Content} content
 * @param {Entry[]} settings
 * @returns {Pairs}
 */
export function becoming(type, content, settings) {
  const keys = new Map(keysOf(effectShape()));
  const nameIn = (/** @type {string[]} */ key) =>
    key[key[0] === "by" ? 3 : key[0] === "when" ? 2 : 0];
  const stale = settings.filter(({ key }) => !isTakenBy(type, keys.get(nameIn(key)) ?? {}));
  const needed = [...keys].filter(
    ([name, key]) => key["x-needed"]?.includes(kindOf(type)) && valueAt(content, [name]) === null,
  );
  /** @type {(key: string[], value: Value | null) => Pairs[0]} */
  const pair = (key, value) => [key, value];
  return [
    pair(["type"], type),
    ...needed.map(([name, key]) => pair([name], firstOf(key, [name]) ?? null)),
    ...stale.map(({ key }) => pair(key, null)),
  ];
}

/**
 * An effect shows all its knobs: those that are not written, at their defaults.
 * @param {{shape: Shape, settings: Entry[]}} card
 */
export function unsetKeys({ shape, settings }) {
  const type = settings.find(({ key }) => `${key}` === "type")?.value;
  const isSet = (/** @type {string} */ name) =>
    settings.some(({ key }) => key[key[0] === "by" ? 3 : 0] === name);
  return keysOf(shape).flatMap(([name, key]) =>
    type !== undefined && key.default !== undefined && isTakenBy(type, key) && !isSet(name)
      ? { key: [name], value: key.default, loses: null }
      : [],
  );
}
