// What the page knows of the catalog, fetched anew at each change.

import { api } from "../api.js";
import { edition } from "./connection.js";
import { coalesced, Signal } from "./signal.js";

/** @import { Catalog, Site, Sites } from "../protocol.js" */

export const registry = new Signal(/** @type {Sites} */ ({ revision: -1, weights: {}, sites: [] }));

export const catalog = new Signal(
  /** @type {Catalog} */ ({
    revision: -1,
    files: [],
    sounds: [],
    soundsVersion: "",
    names: {},
    speakers: {},
  }),
);

export const busNames = new Signal(["master"]);

/** @type {Map<string, Site>} */
let sitesById = new Map();
registry.watch(
  ({ sites }) =>
    (sitesById = new Map(
      sites.flatMap((site) => [
        [site.id, site],
        [site.name ?? site.id, site],
      ]),
    )),
);

/** @param {string} id Or a pinned name. */
export function siteById(id) {
  return sitesById.get(id);
}

/** @param {string} path As rules find it: in any case, and with either slash. */
const plain = (path) => path.trim().replaceAll("\\", "/").normalize().toLowerCase();

/** @type {Map<string, string>} Each sound, by its plain name. */
let soundsByName = new Map();
let indexed = "";
catalog.watch(({ sounds, soundsVersion }) => {
  if (indexed !== soundsVersion)
    soundsByName = new Map(sounds.map((sound) => [plain(sound), sound]));
  indexed = soundsVersion;
});

/** @param {string} path */
export function isSound(path) {
  return soundsByName.has(plain(path));
}

/** @param {string} path As a rule has it. Patterns, the game's sounds and paths that lead out are left to `check`. */
export function isMissing(path) {
  return (
    catalog.value.revision >= 0 && !/[*?{]|^\/|^.:|^game:|\.\//.test(plain(path)) && !isSound(path)
  );
}

/** @param {string} path The sounds that a path or a glob stands for. */
export function soundsOf(path) {
  const wanted = plain(path);
  if (!/[*?]/.test(wanted)) return [soundsByName.get(wanted) ?? []].flat();
  const parts = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  const source = wanted.replace(
    /\*\*\/?|[*?]|[^\w/]/g,
    (part) =>
      Object.entries(parts).find(([glob]) => glob === part)?.[1] ??
      `\\u${part.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  // Each star multiplies the ways to fail.
  if (wanted.split("*").length > 6) return [];
  const pattern = new RegExp(`^${source}$`);
  return [...soundsByName].filter(([name]) => pattern.test(name)).map(([, sound]) => sound);
}

/** @param {string} section The names of its tables. Rules and overrides are not listed. */
export function namesIn(section) {
  return catalog.value.names[section] ?? [];
}

/** @param {string} tag */
export function weight(tag) {
  return registry.value.weights[tag] ?? 50;
}

/** @type {(a: string, b: string) => number} */
export const heaviestFirst = (a, b) => weight(b) - weight(a) || (a < b ? -1 : 1);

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
