// Inspect: the cascade for the selected event, the strongest table first.

import { waveform } from "../assign/waveform.js";
import { playSelection, playSound, trial } from "../state/audition.js";
import { busNames, catalog, isSameTable, parseTags, ruleTable, tagsOf } from "../state/catalog.js";
import { isReadOnly } from "../state/connection.js";
import { edit } from "../state/edits.js";
import { explained, lacksSound, selection } from "../state/selection.js";
import { ask } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { numberField } from "../ui/fields.js";
import { count, toml, tomlKey } from "../ui/format.js";
import { focusOn, redraw } from "../ui/redraw.js";
import { button, icon, iconButton } from "../ui/widgets.js";
import { innerKey } from "./plots.js";
import { ruleCard } from "./rule.js";

/** @import { Cascade, Rule, Table } from "../protocol.js" */
/** @import { Explained } from "../state/selection.js" */
/** @import { Card } from "./rule.js" */

/** Notes that say what the heading of the details does. */
const IN_THE_HEADING = /^(site |retagged as |surrounded by )/;
const MOST_SOUNDS = 6;
const MOST_SUGGESTIONS = 2000;

/** @param {Table} table The same before the table exists and after. */
const idOf = (table) => [table[0], ...tagsOf(table).sort()].join(" ");

/** @param {Cascade} cascade */
function paramsOf({ site, rules }) {
  const keys = rules.flatMap((rule) => rule.settings.map(innerKey));
  const curved = keys.filter((key) => key[0] === "by" && key[1] === "param").map((key) => key[2]);
  return [...new Set([...curved, ...(site?.params ?? [])])];
}

/** @param {Cascade} cascade */
function trialFields(cascade) {
  /** @type {(name: string, value: number | undefined, step: number, use: (value?: number) => void) => HTMLElement} */
  const field = (name, value, step, use) => {
    /** @param {number} [typed] */
    const play = (typed) => {
      use(typed);
      playSelection();
    };
    const range = { min: -Infinity, max: Infinity, step };
    const input = numberField(value, range, play, { "data-focus": `trial ${name}` });
    return h("label", "part", name, input);
  };
  return h(
    "span",
    { class: "trial dim", title: "For auditions alone; it is not saved" },
    "Play at",
    field("distance", trial.distance, 1, (distance) => (trial.distance = distance)),
    paramsOf(cascade).map((name) =>
      field(name, trial.params.get(name) ?? 0, 0.1, (value) => trial.params.set(name, value ?? 0)),
    ),
  );
}

/** @param {Explained} event */
function result(event) {
  const { cascade } = event;
  const { bound, sounds, totals, notes } = cascade;
  const lines = sounds.slice(0, MOST_SOUNDS).map((sound) => {
    const play = iconButton("play", `Play ${sound}`, () => playSound(sound), {
      "data-focus": sound,
    });
    return h(
      "div",
      "heard",
      play,
      h("span", { class: "sound", title: sound }, sound),
      waveform(sound),
    );
  });
  const sums = Object.entries(totals).map(([key, total]) =>
    h("span", { title: "Added up over all rules" }, h("span", "dim", `Σ ${key} `), toml(total)),
  );
  return h(
    "div",
    "result",
    lacksSound(event) && h("p", "bad", "No rule gives this event a sound."),
    bound && !sounds.length && h("p", "dim", "It plays nothing."),
    lines,
    sounds.length > MOST_SOUNDS &&
      h("p", "dim", `and ${count(sounds.length - MOST_SOUNDS, "other")}`),
    h("p", "sums", sums, sounds.length > 0 && trialFields(cascade)),
    notes.filter((note) => !IN_THE_HEADING.test(note)).map((note) => h("p", "dim", note)),
  );
}

export function inspectPanel() {
  const cards = h("div", { class: "cascade", tabindex: -1 });
  const suggestions = h("datalist", { id: "sounds" });
  const element = h("section", "view inspect", cards, suggestions);
  /** @type {Table[]} Rules that the user has begun, and that have no key yet. */
  let begun = [];
  /** @type {Explained | null} */
  let shown = null;
  /** The control to focus once it exists. */
  let awaited = "";

  /** @type {(cascade: Cascade, table: Table, rule?: Rule) => Card} */
  function cardFor(cascade, table, rule) {
    const winners = cascade.rules.flatMap(({ settings }) => settings).filter((each) => !each.loses);
    const spelled = table[0] === "site" ? (cascade.site?.name ?? table[1]) : table[1];
    const header = rule?.header ?? `[${table[0]}${spelled ? `.${tomlKey(spelled)}` : ""}]`;
    const id = idOf(table);
    return {
      id,
      table,
      header,
      place: rule && `${rule.file}:${rule.line}`,
      settings: rule?.settings ?? [],
      inEffect: (name) => winners.find(({ key }) => key.join() === name)?.value,
      params: paramsOf(cascade),
      isReadOnly: isReadOnly(),
      width: Math.min(Math.max(cards.clientWidth - 24, 200), 640),
      save(pairs, focus) {
        const [[first, given]] = pairs;
        const label = `${given === null ? "remove" : "set"} ${first.join(".")} of ${header}`;
        const changes = pairs.map(([key, value]) => ({ table, key, value }));
        awaited = focus ? `${id} ${focus.join(".")}` : "";
        edit({ label, changes, revision: cascade.revision });
      },
    };
  }

  /** @param {Explained} event */
  function newRuleButton({ subject, cascade }) {
    const words = [...new Set([...cascade.tags, ...(subject.around ?? [])])];
    const hint = "It applies to every event that has all of these tags.";
    /** @param {string} text */
    const begin = (text) => {
      if (!text) return;
      begun.push(ruleTable(parseTags(text)));
      awaited = `${idOf(begun[begun.length - 1])}  add`;
      draw();
    };
    const open = () => ask({ title: "A new rule", hint, words }, begin);
    return button([icon("plus"), "Rule"], open, { "data-focus": "new rule" });
  }

  /** @param {Explained} event */
  function build(event) {
    const { cascade } = event;
    const { site, rules, tags } = cascade;
    /** @type {(tables: Table[]) => HTMLElement[]} Cards for those that do not exist yet. */
    const unwritten = (tables) =>
      [...new Map(tables.map((table) => [idOf(table), table])).values()]
        .filter((table) => !isReadOnly() && !rules.some((rule) => isSameTable(rule.table, table)))
        .map((table) => ruleCard(cardFor(cascade, table)));
    const written = rules.map((rule) => ruleCard(cardFor(cascade, rule.table, rule)));
    const overrides = rules.filter((rule) => rule.table[0] === "site").length;
    return [
      result(event),
      ...written.slice(0, overrides),
      ...unwritten([...(site ? [["site", site.id]] : []), ruleTable(site?.tags ?? tags), ...begun]),
      ...written.slice(overrides),
      ...unwritten([["defaults"]]),
      !isReadOnly() && h("div", "toolbar", newRuleButton(event)),
    ];
  }

  function draw() {
    const event = explained();
    if (!event || element.hidden) return;
    if (event.subject !== shown?.subject) [begun, awaited, cards.scrollTop] = [[], "", 0];
    shown = event;
    redraw(
      cards,
      () => build(event),
      () => {
        if (awaited && focusOn(cards, awaited)) awaited = "";
      },
    );
  }

  selection.watch(draw);
  busNames.watch(draw);
  catalog.watch(({ sounds }) => {
    const options = sounds.slice(0, MOST_SUGGESTIONS).map((value) => h("option", { value }));
    fill(suggestions, options);
    draw();
  });
  let width = 0;
  new ResizeObserver(() => {
    if (width !== cards.clientWidth && cards.querySelector(".plot")) requestAnimationFrame(draw);
    width = cards.clientWidth;
  }).observe(cards);

  return {
    name: "Inspect",
    element,
    show: draw,
    // Not a control in it, which would swallow the shortcuts.
    focus: () => cards.focus(),
  };
}
