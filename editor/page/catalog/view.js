// Every table of the catalog and of its levels, by section.

import { api } from "../api.js";
import { newTable, nounOf } from "../form/tables.js";
import { namesIn, siteById } from "../state/catalog.js";
import { isReadOnly, perEdition } from "../state/connection.js";
import { hasKeys, keysOf, namedIn, schemas } from "../state/schema.js";
import { aside, selectedTable, selection, selectTable } from "../state/selection.js";
import { headerOf, idOf, levelOf } from "../state/tables.js";
import { fill, h, on, set } from "../ui/dom.js";
import { fold, shortItem, toml, tomlKey, whole } from "../ui/format.js";
import { List } from "../ui/list.js";
import { actionMenu } from "../ui/menu.js";
import { icon, matcher, searchField } from "../ui/widgets.js";

/** @import { Shape, Table, Written } from "../protocol.js" */
/** @typedef {{key: string, group: string, table: Table, written?: Written, words?: string}} Leaf */
/** @typedef {{key: string, group: string, size: number, isOpen: boolean}} Branch */

/** With more tables than this, a section starts folded. */
const FEW = 200;

/** @type {(root: Shape | undefined) => string[]} The sections whose tables have names. */
const namedSections = (root) =>
  keysOf(root ?? {}).flatMap(([name, shape]) => (namedIn(shape)?.properties ? name : []));

/** @param {Table} table */
function groupOf(table) {
  const level = table[0] === "level" ? table[1] : levelOf(table);
  if (level !== undefined) return `Level ${level}`;
  if (table.length < 2 || table[0] === "file") return "General";
  const noun = nounOf(table[0]);
  return `${noun[0].toUpperCase()}${noun.slice(1)}${noun.endsWith("s") ? "es" : "s"}`;
}

/** @param {Leaf} leaf */
function summary({ table, written }) {
  const site = table[0] === "site" ? siteById(table[1]) : undefined;
  const settings = (written?.settings ?? []).filter(({ key }) => !site || key[0] !== "was");
  const keys = settings.map(({ key, value }) => `${key.map(tomlKey).join(".")} = ${toml(value)}`);
  return [...(site ? [shortItem(site.item)] : []), ...keys].join(",  ");
}

/** @param {() => void} openDetails */
export function catalogView(openDetails) {
  /** @type {Map<string, Leaf[]>} */
  let groups = new Map();
  /** @type {Map<string, boolean>} */
  const folds = new Map();

  /** @type {List<Leaf | Branch>} */
  const list = new List({
    label: "Tables",
    role: "tree",
    key: (line) => line.key,
    cells(line, row) {
      set(row, {
        "aria-level": "table" in line ? 2 : 1,
        "aria-expanded": "table" in line ? null : line.isOpen,
      });
      if (!("table" in line)) {
        const twisty = on(h("span", "twisty", icon("twist")), {
          click: () => setOpen(line.group, !line.isOpen),
        });
        return [
          h(
            "span",
            "tags",
            twisty,
            h("strong", {}, line.group),
            h("span", "dim", whole(line.size)),
          ),
        ];
      }
      const { table, written } = line;
      const place = written && `${written.file}:${written.line}`;
      return [
        h(
          "span",
          { class: `sound ${written ? "" : "dim"}`, title: headerOf(table) },
          headerOf(table),
        ),
        h("span", "sound dim", summary(line).slice(0, 300)),
        h("span", { class: "place", title: place }, place),
      ];
    },
    select: (line) => "table" in line && selectTable(line.table),
    activate: (line) => ("table" in line ? openDetails() : setOpen(line.group, !line.isOpen)),
    press(line, key) {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return false;
      setOpen(line.group, key === "ArrowRight");
      if (key === "ArrowLeft") list.reveal(`group ${line.group}`);
      return true;
    },
  });

  /** @type {(group: string, isOpen: boolean) => void} */
  function setOpen(group, isOpen) {
    folds.set(group, isOpen);
    draw();
  }

  function draw() {
    const matches = matcher(search.value);
    const isFound = (/** @type {Leaf} */ leaf) =>
      matches(
        (leaf.words ??= fold(
          `${leaf.table.join(" ")} ${headerOf(leaf.table)} ${leaf.written?.file ?? ""} ${summary(leaf)}`,
        )),
      );
    const lines = [...groups].flatMap(([group, all]) => {
      const leaves = search.value ? all.filter(isFound) : all;
      const isOpen = folds.get(group) ?? leaves.length <= FEW;
      const branch = { key: `group ${group}`, group, size: leaves.length, isOpen };
      return leaves.length ? [branch, ...(isOpen ? leaves : [])] : [];
    });
    const none = isReadOnly()
      ? "The catalog is built into the program, so it has no files to list."
      : "";
    list.setItems(lines, groups.size ? "No table matches." : none);
  }

  function drawMenu() {
    const { catalog, level } = schemas.value ?? {};
    const actions = [
      ...[...namedSections(catalog), "level"].map((section) => ({
        label: `${nounOf(section)}…`,
        run: () => newTable(section),
      })),
      ...namesIn("level").flatMap((name) =>
        namedSections(level).map((section) => ({
          group: `In ${name}`,
          label: `${section}…`,
          run: () => newTable(section, { level: name }),
        })),
      ),
    ];
    fill(adding, !isReadOnly() && actionMenu("+ New", actions, { "aria-label": "A new table" }));
  }

  const refresh = perEdition(
    async () => {
      const all = (await api.tables({})).tables.flatMap((written) => written ?? []);
      const sections = keysOf(schemas.value?.catalog ?? {});
      /** @type {Map<string, Leaf>} */
      const leaves = new Map();
      /** @type {(table: Table, written?: Written) => unknown} */
      const add = (table, written) =>
        leaves.set(idOf(table), { key: idOf(table), group: groupOf(table), table, written });
      // These are always there, whether or not they are written.
      for (const [name, shape] of isReadOnly() ? [] : sections) {
        if (hasKeys(shape) && !namedIn(shape)?.properties) add([name]);
      }
      const rank = (/** @type {Written} */ { table }) =>
        (sections.findIndex(([name]) => name === table[0]) + 1 || 99) -
        (table[0] === "file" ? 99 : 0);
      for (const written of all.toSorted((a, b) => rank(a) - rank(b))) add(written.table, written);
      groups = new Map();
      for (const leaf of leaves.values()) {
        if (!groups.get(leaf.group)?.push(leaf)) groups.set(leaf.group, [leaf]);
      }
      draw();
      follow();
    },
    () => `${Boolean(schemas.value)}`,
  );

  let followed = "";
  /** To a table that was selected elsewhere, or has just been made. */
  function follow() {
    const table = selectedTable();
    const id = table ? idOf(table) : "";
    if (id === followed || (id && !list.items.some(({ key }) => key === id))) return;
    followed = id;
    list.reveal(id || undefined);
  }
  for (const signal of [aside, selection]) signal.watch(follow);

  const search = searchField(
    "Search tables and keys",
    () => (folds.clear(), draw()),
    () => list.enter(),
  );
  const adding = h("span");
  let levels = "";
  return {
    name: "Catalog",
    element: h("section", "view tables", h("div", "toolbar", search, adding), list.element),
    focus: () => list.enter(),
    poll() {
      refresh();
      const now = `${Boolean(schemas.value)} ${isReadOnly()} ${namesIn("level")}`;
      if (now !== levels) drawMenu();
      levels = now;
      return api.status();
    },
  };
}
