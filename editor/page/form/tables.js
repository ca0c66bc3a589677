// Makes and deletes whole tables.

import { api } from "../api.js";
import { catalog, heaviestFirst, namesIn, registry } from "../state/catalog.js";
import { edit, tryEdit } from "../state/edits.js";
import { deselect, selectTable } from "../state/selection.js";
import { headerOf, isInLevel, nameOf } from "../state/tables.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { tidy } from "../ui/format.js";
import { iconButton } from "../ui/widgets.js";

/** @import { Point, Subject, Table, Value, Written } from "../protocol.js" */

/** @param {string} section What one of its tables is called. */
export function nounOf(section) {
  return { on: "rule", music: "playlist", site: "override" }[section] ?? section;
}

/** @param {Subject} subject For a row of a list, if it is a speaker's. */
export function speakerLabel({ site }) {
  const name = site && catalog.value.speakers[site];
  return name ? h("span", "dim", `speaker ${nameOf(["speaker", name])}`) : undefined;
}

/**
 * The keys without which a table would not exist, or would not load. Any other is made by its first key.
 * @param {Table} table
 * @param {Point} at
 * @param {number} size Of a zone.
 * @returns {Record<string, Value> | undefined}
 */
function seedOf([section, name], at, size) {
  const level = name.slice(0, name.indexOf("/") + 1);
  const zones = namesIn("zone").filter((zone) => zone.startsWith(level));
  if (section === "portal" && !zones.length)
    throw new Error("A portal joins zones: add one first.");
  return {
    bus: { volume_db: 0 },
    effect: { type: "lowpass", hz: 1000 },
    param: { default: 0 },
    music: { play: [] },
    material: { direct: 0.5 },
    level: { format: 1 },
    speaker: { play: [], at, loop: true },
    zone: { box: [-0.5, 0.5].map((side) => at.map((middle) => tidy(middle + side * size))) },
    portal: { between: zones.slice(0, 2).map((zone) => zone.slice(level.length)), at },
  }[section];
}

/**
 * Asks for a name, and selects that table. It is made unless it exists.
 * @param {string} section
 * @param {{level?: string, at?: Point, size?: number}} [where]
 */
export function newTable(section, { level, at = [0, 0, 0], size = 10 } = {}) {
  const hasTags = section === "on" || section === "music";
  const hint = {
    on: "It applies to every event that has all of these tags.",
    music: "The tags of the context in which it plays, or default.",
    site: "The site’s ID, or its pinned name.",
  }[section];
  const words = hasTags ? Object.keys(registry.value.weights).sort(heaviestFirst) : [];
  const title = `A new ${nounOf(section)}${level ? ` in ${level}` : ""}`;
  return ask({ title, hint: hint ?? "Its name.", words, verb: "Add" }, async (text) => {
    if (!text) throw new Error("It needs a name.");
    const isTags = hasTags && text.toLowerCase() !== "default";
    const name = isTags ? text.toUpperCase() : section === "level" ? text.toLowerCase() : text;
    const table = [section, isInLevel([section]) ? `${level}/${name}` : name];
    const {
      tables: [known],
      revision,
    } = await api.tables({ tables: [table] });
    const seed = !known && seedOf(table, at, size);
    if (seed) {
      const pairs = () =>
        Object.entries(seed).map(
          ([key, value]) => /** @type {[string[], Value]} */ ([[key], value]),
        );
      await tryEdit({ table, settings: [], revision }, `add ${headerOf(table)}`, pairs);
    }
    selectTable(known?.table ?? table);
  });
}

/**
 * @param {Table} table
 * @param {Written | null | undefined} written
 * @param {number} revision
 */
export function deleteButton(table, written, revision) {
  if (!written || table[0] === "file" || table[0] === "level") return false;
  const [seen, header] = [{ table, settings: written.settings, revision }, headerOf(table)];
  const remove = async () => (await edit(seen, `delete ${header}`, [[[], null]])) && deselect();
  return iconButton("bin", `Delete ${header}`, remove);
}
