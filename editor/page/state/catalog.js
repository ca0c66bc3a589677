// What the page knows of the catalog, fetched anew at each change.

import { api } from "../api.js";
import { edition } from "./connection.js";
import { coalesced, Signal } from "./signal.js";

/** @import { Catalog, Site, Sites, Table } from "../protocol.js" */

export const registry = new Signal(/** @type {Sites} */ ({ revision: -1, weights: {}, sites: [] }));

export const catalog = new Signal(/** @type {Catalog} */ ({ revision: -1, files: [], sounds: [] }));

export const busNames = new Signal(["master"]);

/** @type {Map<string, Site>} */
let sitesById = new Map();
registry.watch(({ sites }) => (sitesById = new Map(sites.map((site) => [site.id, site]))));

/** @param {string} id */
export function siteById(id) {
  return sitesById.get(id);
}

/** @param {string} path As a rule has it. Globs, and paths that lead out, are left to `check`. */
export function isMissing(path) {
  const { revision, sounds } = catalog.value;
  const plain = (/** @type {string} */ text) =>
    text.replaceAll("\\", "/").normalize().toLowerCase();
  const wanted = plain(path);
  if (revision < 0 || /[*?]|^\/|^.:|\.\//.test(wanted)) return false;
  return !sounds.some((sound) => plain(sound) === wanted);
}

/** @param {string} tag */
export function weight(tag) {
  return registry.value.weights[tag] ?? 50;
}

/** @type {(a: string, b: string) => number} */
export const heaviestFirst = (a, b) => weight(b) - weight(a) || (a < b ? -1 : 1);

/**
 * The tags of a rule's table; no other table has any.
 * @param {Table | null} table
 */
export function tagsOf(table) {
  return table?.[0] === "on" ? parseTags(table[1]) : [];
}

/** @param {string} text */
export function parseTags(text) {
  return [...new Set(text.toUpperCase().match(/[^\s,+]+/g))];
}

/** @type {(a: Table, b: Table) => boolean} An event has only one `site` table. */
export const isSameTable = (a, b) =>
  a[0] === b[0] && tagsOf(a).sort().join() === tagsOf(b).sort().join();

/** @param {readonly string[]} tags */
export function ruleTable(tags) {
  return ["on", tags.toSorted(heaviestFirst).join(" ")];
}

// A failure is told by the banner, and the next edition asks again.
edition.watch(
  coalesced(async () => {
    await Promise.allSettled([
      api.sites().then((sites) => (registry.value = sites)),
      api.catalog().then((files) => (catalog.value = files)),
      api.mixer().then(({ buses }) => {
        const names = buses.map((bus) => bus.name);
        if (names.join() !== busNames.value.join()) busNames.value = names;
      }),
    ]);
  }, 300),
);
