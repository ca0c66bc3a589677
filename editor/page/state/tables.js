// Tables of the catalog as plain data: their names, and their keys as nested objects.

import { tomlKey } from "../ui/format.js";

/** @import { Setting, Table, Value } from "../protocol.js" */
/** @typedef {{[key: string]: Value}} Content */
/** @typedef {[key: string[], value: Value | null][]} Pairs Null removes the key. */

/** @param {string} text */
export function parseTags(text) {
  return [...new Set(text.toUpperCase().match(/[^\s,+]+/g))];
}

/**
 * The tags of a rule's table; no other table has any.
 * @param {Table | null} table
 */
export function tagsOf(table) {
  return table?.[0] === "on" ? parseTags(table[1]) : [];
}

/** @param {Table} table The same for any order of its tags, before it exists and after. */
export function idOf([section, name = ""]) {
  const hasTags = section === "on" || section === "music";
  return `${section} ${hasTags ? parseTags(name).sort().join(" ") : name.trim()}`.trim();
}

/** @type {(a: Table, b: Table) => boolean} */
export const isSameTable = (a, b) => idOf(a) === idOf(b);

/** @param {Table} table */
export function isInLevel([section]) {
  return ["speaker", "zone", "portal"].includes(section);
}

/** @param {Table} table The level of a speaker, a zone or a portal. */
export function levelOf(table) {
  return isInLevel(table) ? table[1].slice(0, table[1].indexOf("/")) : undefined;
}

/** @param {Table} table Without its level's. */
export function nameOf(table) {
  return isInLevel(table) ? table[1].slice(table[1].indexOf("/") + 1) : (table[1] ?? table[0]);
}

/** @param {Table} table As its file has it. Keys that stand in no table go by their file. */
export function headerOf(table) {
  if (table[0] === "file") return table[1];
  if (table[0] === "level") return `levels/${table[1]}.toml`;
  return table.length > 1 ? `[${table[0]}.${tomlKey(nameOf(table))}]` : `[${table[0]}]`;
}

/**
 * @param {unknown} value
 * @returns {value is Content}
 */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @type {(content: Value | null, key: string[]) => Value | null} */
export const valueAt = (content, key) =>
  key.reduce(
    (at, part) => (isTable(at) && Object.hasOwn(at, part) ? at[part] : null),
    /** @type {Value | null} */ (content),
  );

/**
 * A copy with another value at a key. What a removal leaves empty goes too, as in the file.
 * @param {Value | null} content
 * @param {string[]} key
 * @param {Value | null} value
 * @returns {Value | null}
 */
export function withValue(content, key, value) {
  if (!key.length) return value;
  const inner = withValue(valueAt(content, key.slice(0, 1)), key.slice(1), value);
  const others = Object.entries(isTable(content) ? content : {}).filter(([own]) => own !== key[0]);
  const entries = inner === null ? others : [...others, [key[0], inner]];
  return entries.length ? Object.fromEntries(entries) : null;
}

/**
 * @param {Pick<Setting, "key" | "value">[]} settings
 * @returns {Content}
 */
export function contentOf(settings) {
  /** @type {Value | null} */
  let content = null;
  for (const { key, value } of settings) content = withValue(content, key, value);
  return isTable(content) ? content : {};
}

/**
 * Each value, with the whole key down to it.
 * @param {Content} content
 * @returns {Pairs}
 */
export function pairsOf(content) {
  return Object.entries(content).flatMap(([name, value]) =>
    isTable(value)
      ? pairsOf(value).map(([key, inner]) => /** @type {Pairs[0]} */ ([[name, ...key], inner]))
      : [[[name], value]],
  );
}

/** @type {(key: string[], start: string[]) => boolean} */
export const startsWith = (key, start) => start.every((part, at) => key[at] === part);

/** @type {(value: Value | null | undefined) => string[]} One text, or a list of them. */
export const textsOf = (value) =>
  value == null || value === false ? [] : [value].flat().map(String);
