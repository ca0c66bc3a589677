// The details of a table that is selected by itself. A bus comes with its effects, in their order.

import { api } from "../api.js";
import { tableCard } from "../form/card.js";
import { effectTypes } from "../form/effects.js";
import { setEffectType, Sheet } from "../form/sheet.js";
import { deleteButton, nounOf } from "../form/tables.js";
import { namesIn, siteById } from "../state/catalog.js";
import { edition, isReadOnly } from "../state/connection.js";
import { refusals } from "../state/edits.js";
import { shapeOf } from "../state/schema.js";
import { aside, select } from "../state/selection.js";
import { coalesced } from "../state/signal.js";
import { contentOf, idOf, levelOf, nameOf, tagsOf, textsOf } from "../state/tables.js";
import { fill, h } from "../ui/dom.js";
import { actionMenu } from "../ui/menu.js";
import { button, iconButton } from "../ui/widgets.js";

/** @import { Table, Written } from "../protocol.js" */
/** @import { Card } from "../form/card.js" */
/** @typedef {{table: Table, written: Written | null, revision: number}} Fetched */

/** @param {Table[]} tables */
async function fetchTables(tables) {
  const answer = tables.length ? await api.tables({ tables }) : { tables: [], revision: 0 };
  return tables.map((table, at) => ({
    table,
    written: answer.tables[at],
    revision: answer.revision,
  }));
}

/** @param {Fetched} fetched */
const chainOf = ({ table, written }) =>
  table[0] === "bus"
    ? textsOf(contentOf(written?.settings ?? []).effects).map((name) => name.trim())
    : [];

/** @param {Table} table */
function heading(table) {
  const general = table.length < 2 && shapeOf(table).description;
  const site = table[0] === "site" ? siteById(table[1]) : undefined;
  const subject = site ? { site: site.id } : table[0] === "on" && { tags: tagsOf(table) };
  const kind = table.length > 1 && nounOf(table[0]);
  return [
    h(
      "h2",
      {},
      kind && h("span", "dim", kind),
      h("strong", {}, nameOf(table)),
      levelOf(table) && h("span", "dim", `in ${levelOf(table)}`),
    ),
    (general || subject) &&
      h(
        "p",
        "note dim",
        (general || site) && h("span", {}, general || site?.item),
        subject &&
          button("Show its cascade, and play it", () => select(subject), { class: "link" }),
      ),
  ];
}

/**
 * The menu that puts an effect at the end of a bus's chain.
 * @param {Card} bus
 * @param {Fetched} fetched
 */
function effectMenu(bus, { written, revision }) {
  /** @type {(name: string, gesture?: string) => unknown} */
  const append = (name, gesture) =>
    bus.set(["effects"], (old) => [...textsOf(old).filter(Boolean), name], { gesture });
  /** @param {string} type */
  const create = async (type) => {
    const base = `${nameOf(bus.table)}_${type}`;
    let name = base;
    for (let number = 2; namesIn("effect").includes(name); number++) name = `${base}_${number}`;
    const seen = { table: ["effect", name], settings: [], revision };
    const [gesture, label] = [`${idOf(seen.table)} ${revision}`, `add ${type} to ${bus.header}`];
    if (await setEffectType(seen, label, type, { file: written?.file, gesture })) {
      append(name, gesture);
    }
  };
  const actions = [
    ...effectTypes().map((type) => ({ group: "A new one", label: type, run: () => create(type) })),
    ...namesIn("effect").map((name) => ({
      group: "Of the catalog",
      label: name,
      run: () => append(name),
    })),
  ];
  return actionMenu("+ effect", actions, {
    "aria-label": "Add an effect",
    "data-focus": "add effect",
  });
}

/** @type {(bus: Card, name: string, at: number, count: number) => (HTMLElement)[]} */
function chainTools(bus, name, at, count) {
  /** @param {number} [step] With none, it is taken off. */
  const move = (step) => () =>
    bus.set(["effects"], (old) => {
      const names = textsOf(old).map((each) => each.trim());
      const from = names[at] === name ? at : names.indexOf(name);
      const rest = names.filter((_, index) => index !== from);
      const moved = step && from >= 0 ? rest.toSpliced(Math.max(from + step, 0), 0, name) : rest;
      return moved.length ? moved : null;
    });
  return [
    iconButton("up", `Move ${name} earlier`, move(-1), { disabled: at === 0 }),
    iconButton("down", `Move ${name} later`, move(1), { disabled: at === count - 1 }),
    iconButton("close", `Take ${name} off this bus`, move()),
  ];
}

export function tablePanel() {
  /** @type {Fetched[]} */
  let shown = [];
  const about = h("header");
  /** @type {Sheet} */
  const sheet = new Sheet(() => {
    if (!shown.length) return [];
    const cards = shown.map(({ table, written, revision }) => sheet.card(table, written, revision));
    const [[{ table, written, revision }], [own, ...effects]] = [shown, cards];
    return [
      tableCard(own, [deleteButton(table, written, revision)]),
      ...effects.map((card, at) =>
        tableCard(card, chainTools(own, card.table[1], at, effects.length)),
      ),
      table[0] === "bus" && !isReadOnly() && h("div", "toolbar", effectMenu(own, shown[0])),
    ];
  });

  const refresh = coalesced(async () => {
    const table = aside.value?.table;
    if (!table) return;
    try {
      const [own] = await fetchTables([table]);
      const effects = await fetchTables(chainOf(own).map((name) => ["effect", name]));
      if (table !== aside.value?.table) return;
      if (table !== shown[0]?.table) sheet.reset();
      shown = [own, ...effects];
      fill(about, heading(table));
      sheet.draw();
    } catch {
      // The banner tells of it, and the next edition asks again.
    }
  });
  for (const signal of [aside, edition, refusals]) signal.watch(refresh);

  return {
    element: h("div", "body table", about, h("section", "view", sheet.element)),
    focus: () => sheet.element.focus(),
  };
}
