// The keys that make a rule's sound. They travel together, so a table that gets one takes over all.

import { seconds } from "../ui/format.js";
import { keysOf, shapeOf } from "./schema.js";
import { contentOf, isSameTable, isTable, tagsOf, textsOf, valueAt } from "./tables.js";

/** @import { Cascade, Table } from "../protocol.js" */
/** @import { Content, Pairs } from "./tables.js" */

/** Keys that cut one particular file. */
export const TRIMS = ["offset", "length", "loop_region"];

/** @param {string} name */
export function isSourceKey(name) {
  const keys = keysOf(shapeOf(["defaults"]));
  return keys.some(([own, shape]) => own === name && shape["x-group"] === "Source");
}

/** @param {Content} content */
export function hasSource(content) {
  return "play" in content || "layer" in content;
}

/**
 * The keys of a rule that a pack lays over the catalog's own. To edit one would change a value that is
 * neither seen nor heard.
 * @param {Cascade} cascade
 * @param {Cascade["rules"][0] | undefined} rule
 */
export function packedKeys({ packs }, rule) {
  const own = contentOf(rule?.written?.settings ?? []);
  const differing = rule?.settings.filter(
    ({ key, value }) => JSON.stringify(valueAt(own, key)) !== JSON.stringify(value),
  );
  return packs && differing ? differing.map(({ key }) => key) : [];
}

/**
 * The source keys that a table's events get from a weaker rule, while it has none of its own.
 * @param {Cascade} cascade
 * @param {Table} table
 */
export function inheritedSource({ rules, tags }, table) {
  const at = rules.findIndex((rule) => isSameTable(rule.table, table));
  const own = (/** @type {Table} */ of) => tagsOf(of).filter((tag) => tags.includes(tag)).length;
  const giver = rules.find((rule, index) => {
    const isWeaker = at >= 0 ? index > at : table[0] !== "on" || own(rule.table) <= own(table);
    return isWeaker && own(rule.table) > 0 && hasSource(contentOf(rule.settings));
  });
  const settings = table[0] === "defaults" ? [] : (giver?.settings ?? []);
  return settings.filter(({ key }) => isSourceKey(key[0]));
}

/**
 * The pairs, and with them the inherited keys that the table would otherwise lose.
 * @param {Pairs} pairs
 * @param {Content} content The table's.
 * @param {Cascade["rules"][0]["settings"]} inherited
 * @returns {Pairs}
 */
export function keepingSource(pairs, content, inherited) {
  if (hasSource(content)) return pairs;
  const isChanged = (/** @type {string[]} */ key) =>
    pairs.some(([changed]) => changed.every((part, at) => key[at] === part));
  const kept = inherited.filter(({ key }) => !isChanged(key) && valueAt(content, key) === null);
  /** @type {Pairs} */
  const all = [...kept.map(({ key, value }) => /** @type {Pairs[0]} */ ([key, value])), ...pairs];
  return all.toSorted(([a], [b]) => Number(b[0] === "play") - Number(a[0] === "play"));
}

/**
 * What to tell someone who has added a variation beside keys that cut the file.
 * @param {Pairs} pairs
 * @param {Content} before The table, or what it inherits.
 */
export function trimWarning(pairs, before) {
  for (const [key, value] of pairs.filter(([changed]) => changed.at(-1) === "play")) {
    const source = valueAt(before, key.slice(0, -1));
    if (!isTable(source)) continue;
    const isGone = (/** @type {string} */ name) =>
      pairs.some(([other, given]) => given === null && `${other}` === `${key.with(-1, name)}`);
    const trims = TRIMS.filter(
      (name) => name in source && !isGone(name) && source[name] !== "file",
    );
    const added = textsOf(value).filter((sound) => !textsOf(source.play).includes(sound));
    if (!trims.length || !added.length) continue;
    const cut =
      typeof source.length === "number" ? `, so it is cut after ${seconds(source.length)}` : "";
    const starts = [source.offset, [source.loop_region].flat()[0]];
    const least = Math.max(...starts.map((time) => (typeof time === "number" ? time : 0)));
    const need = least ? ` A file that ends before ${seconds(least)} is an error.` : "";
    return `The ${trims.join(" and ")} of this sound will hold for ${added.join(", ")} too${cut}.${need}`;
  }
  return undefined;
}
