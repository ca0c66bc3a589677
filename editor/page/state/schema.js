// The catalog's schema, from which every form is made.

import { api } from "../api.js";
import { edition, run } from "./connection.js";
import { Signal } from "./signal.js";
import { isInLevel } from "./tables.js";

/** @import { Shape, Table } from "../protocol.js" */

export const schemas = new Signal(/** @type {{catalog: Shape, level: Shape} | null} */ (null));

let fetchedFor = "";
edition.watch(async () => {
  if (fetchedFor === run.value) return;
  fetchedFor = run.value;
  try {
    const [catalog, level] = await Promise.all([api.schema(false), api.schema(true)]);
    schemas.value = { catalog, level };
  } catch {
    fetchedFor = "";
  }
});

/** @type {(shape: Shape) => Shape[]} The forms that a value may take. */
export const formsOf = (shape) => shape.anyOf?.flatMap(formsOf) ?? [shape];

/** @param {Shape} shape A table's own keys, in the order in which they are declared. */
export function keysOf(shape) {
  const keys = Object.entries(formsOf(shape).find((form) => form.properties)?.properties ?? {});
  return keys.sort(([, a], [, b]) => (a["x-order"] ?? 0) - (b["x-order"] ?? 0));
}

/** @param {Shape} shape What each key holds, in a table whose keys are names. */
export function namedIn({ additionalProperties }) {
  return additionalProperties || undefined;
}

/** @param {Shape} shape Whether it is nothing but a table with keys of its own, or of names. */
export function hasKeys(shape) {
  return Boolean(shape.properties ?? namedIn(shape));
}

/**
 * @param {Shape | undefined} shape
 * @param {string[]} key
 * @returns {Shape | undefined}
 */
export function shapeAt(shape, key) {
  if (!shape || !key.length) return shape;
  const inner = namedIn(shape) ?? keysOf(shape).find(([name]) => name === key[0])?.[1];
  return shapeAt(inner, key.slice(1));
}

/**
 * @param {Table} table
 * @returns {Shape}
 */
export function shapeOf(table) {
  const root =
    schemas.value?.[isInLevel(table) || table[0] === "level" ? "level" : "catalog"] ?? {};
  if (table[0] !== "file" && table[0] !== "level") return shapeAt(root, table) ?? {};
  return { properties: Object.fromEntries(keysOf(root).filter(([, shape]) => !hasKeys(shape))) };
}
