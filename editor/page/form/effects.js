// An effect's keys go by its `type`, as the schema's `x-types` and `x-needed` say.

import { keysOf, shapeOf } from "../state/schema.js";
import { pairsOf, valueAt } from "../state/tables.js";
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

/** @type {Map<string, Content>} By effect and type, its keys when it last had that type. */
const shelved = new Map();

/**
 * What makes a table an effect of this type. The keys that it takes no longer go, and come back with
 * their type, so that stepping through the menu loses nothing.
 * @param {string} name The effect's.
 * @param {Value} type
 * @param {Content} content
 * @returns {Pairs}
 */
export function becoming(name, type, content) {
  const keys = new Map(keysOf(effectShape()));
  const nameIn = (/** @type {string[]} */ key) =>
    key[key[0] === "by" ? 3 : key[0] === "when" ? 2 : 0];
  const stale = pairsOf(content).filter(([key]) => !isTakenBy(type, keys.get(nameIn(key)) ?? {}));
  /** @type {(key: string[], value: Value | null) => Pairs[0]} */
  const pair = (key, value) => [key, value];
  const needed = [...keys]
    .filter(([, key]) => key["x-needed"]?.includes(kindOf(type)))
    .map(([own, key]) => pair([own], firstOf(key, [own]) ?? null));
  const earlier = "type" in content && shelved.get(`${name} ${kindOf(type)}`);
  shelved.set(`${name} ${kindOf(content.type)}`, content);
  const added = earlier ? pairsOf(earlier) : needed;
  return [
    pair(["type"], type),
    ...added.filter(([key]) => key[0] !== "type" && valueAt(content, key) === null),
    ...stale.map(([key]) => pair(key, null)),
  ];
}

/** @param {Pairs} pairs Those of `becoming`. */
export function lossWarning(pairs) {
  const gone = pairs.filter(([, value]) => value === null).map(([key]) => key.join("."));
  return gone.length
    ? `This type has no ${gone.join(" or ")}. Choose the old type again to get its keys back.`
    : undefined;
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
