// Inspect: the cascade for the selected event, the strongest table first.

import { api } from "../api.js";
import { tableCard } from "../form/card.js";
import { Sheet } from "../form/sheet.js";
import { deleteButton } from "../form/tables.js";
import { ruleTable } from "../state/catalog.js";
import { isReadOnly } from "../state/connection.js";
import { explained, selection } from "../state/selection.js";
import { coalesced } from "../state/signal.js";
import { inheritedSource, packedKeys } from "../state/sources.js";
import { headerOf, idOf, isSameTable, parseTags, tagsOf } from "../state/tables.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { button, icon } from "../ui/widgets.js";
import { paramsOf, result } from "./result.js";

/** @import { Cascade, Rule, Table, Tables } from "../protocol.js" */
/** @import { Explained } from "../state/selection.js" */

export function inspectPanel() {
  /** @type {Sheet} */
  const sheet = new Sheet(build);
  /** @type {Table[]} Rules that the user has asked for, which may not apply, or have no key yet. */
  let asked = [];
  /** @type {Tables & {asked: Table[]}} */
  let others = { revision: 0, tables: [], asked };
  /** @type {Explained | null} */
  let shown = null;

  /** @type {(cascade: Cascade, table: Table, rule?: Rule) => HTMLElement} */
  function ruleCard(cascade, table, rule) {
    const winners = cascade.rules.flatMap(({ settings }) => settings).filter((each) => !each.loses);
    const cascaded = rule?.settings ?? [];
    const isSpeaker = table[0] === "speaker";
    // A speaker's place and tags are no part of the cascade.
    const own = (isSpeaker ? (rule?.written?.settings ?? []) : [])
      .filter(({ key }) => !cascaded.some((setting) => setting.key[0] === key[0]))
      .map((entry) => ({ ...entry, loses: null }));
    const spelled = table[0] === "site" ? ["site", cascade.site?.name ?? table[1]] : table;
    const card = sheet.card(table, rule?.written, cascade.revision, {
      header: (!isSpeaker && rule?.header) || headerOf(spelled),
      place: rule && `${rule.file}:${rule.line}`,
      settings: [...own, ...cascaded],
      inherited: inheritedSource(cascade, table),
      packed: packedKeys(cascade, rule),
      inEffect: (name) => winners.find(({ key }) => key.join() === name)?.value,
      params: paramsOf(cascade),
    });
    return tableCard(card, isSpeaker ? [deleteButton(table, rule?.written, cascade.revision)] : []);
  }

  /** @param {Explained} event */
  function newRuleButton({ subject, cascade }) {
    const words = [...new Set([...cascade.tags, ...(subject.around ?? [])])];
    const hint = "It applies to every event that has all of these tags.";
    /** @param {string} text */
    const begin = (text) => {
      if (!text) return;
      const table = ruleTable(parseTags(text));
      asked = [...asked.filter((other) => !isSameTable(other, table)), table];
      sheet.await(table);
      show();
    };
    const open = () => ask({ title: "A rule", hint, words, verb: "Show" }, begin);
    return button([icon("plus"), "Rule"], open, { "data-focus": "new rule" });
  }

  function build() {
    if (!shown) return [];
    const { cascade, subject } = shown;
    const { site, rules, tags } = cascade;
    const known = [...tags, ...(subject.around ?? [])];
    const applies = (/** @type {Table} */ table) =>
      tagsOf(table).every((tag) => known.includes(tag));
    /** @type {(tables: Table[]) => HTMLElement[]} Cards for those that do not exist yet. */
    const unwritten = (tables) =>
      [...new Map(tables.map((table) => [idOf(table), table])).values()]
        .filter((table) => !isReadOnly() && !rules.some((rule) => isSameTable(rule.table, table)))
        .map((table) => ruleCard(cascade, table));
    const written = rules.map((rule) => ruleCard(cascade, rule.table, rule));
    const overrides = rules.filter((rule) => ["site", "speaker"].includes(rule.table[0])).length;
    const apart = others.asked.flatMap((table, at) => {
      if (applies(table)) return [];
      const missing = tagsOf(table).filter((tag) => !known.includes(tag));
      const remark = h(
        "p",
        "why",
        `It does not apply here: this event has no ${missing.join(", ")}.`,
      );
      return [tableCard(sheet.card(table, others.tables[at], others.revision), [], remark)];
    });
    const own = [
      ...(site ? [["site", site.id]] : []),
      ...(tags.length ? [ruleTable(site?.tags ?? tags)] : []),
    ];
    return [
      result(shown),
      ...written.slice(0, overrides),
      ...unwritten([...own, ...asked.filter(applies)]),
      ...written.slice(overrides),
      ...unwritten([["defaults"]]),
      ...apart,
      !isReadOnly() && h("div", "toolbar", newRuleButton(shown)),
    ];
  }

  const fetchOthers = coalesced(async () => {
    const tables = asked;
    const answer = await api.tables({ tables }).catch(() => undefined);
    if (!answer || tables !== asked) return;
    others = { ...answer, asked };
    sheet.draw();
  });

  function show() {
    const event = explained();
    if (!event) return;
    if (event.subject !== shown?.subject) {
      asked = [];
      others = { ...others, asked };
      sheet.reset();
    }
    shown = event;
    if (asked.length) fetchOthers();
    sheet.draw();
  }

  selection.watch(show);
  return {
    name: "Inspect",
    element: h("section", "view inspect", sheet.element),
    show,
    // Not a control in it, which would swallow the shortcuts.
    focus: () => sheet.element.focus(),
  };
}
