// The menu that adds a key, a curve or an inner table. It offers what the schema has.

import { hasKeys, keysOf, namedIn, shapeAt } from "../state/schema.js";
import { hasSource, TRIMS } from "../state/sources.js";
import { contentOf, isTable, startsWith, valueAt } from "../state/tables.js";
import { ask } from "../ui/dialog.js";
import { actionMenu } from "../ui/menu.js";
import { isTakenBy } from "./effects.js";
import { firstOf, heightsOf, namesFor } from "./hints.js";

/** @import { Shape } from "../protocol.js" */
/** @import { Action } from "../ui/menu.js" */
/** @import { Card } from "./card.js" */

/** Stands in a key for a name that is yet to be asked for. */
const ASKED = "…";
/** With more names than this, one is asked for. */
const MOST_NAMES = 12;
/** The keys that add up over all rules, and so start from nothing. */
const SUMS = ["volume_db", "pitch_semitones", "send"];

/** @type {Record<string, string | undefined>} */
const QUESTIONS = {
  layer: "Its name, such as near or thud.",
  param: "The name that the game gives it.",
  when: "The tags of the context in which it holds.",
  duck: "The bus whose sounds turn this one down.",
  from: "The playlist that this one follows.",
};

/** @param {Shape | undefined} shape Whether each of its names has a table, which is shown apart. */
export function isBlock(shape) {
  return Boolean(shape && namedIn(shape)?.properties);
}

/**
 * Every key that a shape can hold.
 * @param {Card} card
 * @param {Shape} shape
 * @param {string[]} key Down to it, within its block.
 * @returns {string[][]}
 */
function keysUnder(card, shape, key) {
  const each = namedIn(shape);
  if (each && key.length === 1 && isBlock(shape)) return [[...key, ASKED]];
  if (each) {
    const isParam = key.at(-1) === "param";
    const known = isParam || key.length === 1 ? namesFor(key.at(-1) ?? "", card.table) : [];
    const names = [...new Set([...(isParam ? card.params : []), ...(known ?? [])])];
    const isComplete = !isParam && names.length > 0 && names.length <= MOST_NAMES;
    const offered = [...names.slice(0, MOST_NAMES), ...(isComplete ? [] : [ASKED])];
    return offered.flatMap((name) => keysUnder(card, each, [...key, name]));
  }
  const type = card.settings.find((setting) => `${setting.key}` === "type")?.value;
  const taken = keysOf(shape).filter(([, inner]) => isTakenBy(type, inner));
  const inner = taken.flatMap(([name, own]) => keysUnder(card, own, [...key, name]));
  // A value that may be a table stands for that table's first key.
  return hasKeys(shape) ? inner : [key, ...inner.slice(1)];
}

/**
 * @param {Card} card
 * @param {string[]} key
 * @param {(key: string[]) => void} use
 */
function askNames(card, key, use) {
  const at = key.indexOf(ASKED);
  if (at < 0) return use(key);
  const kind = key[at - 1] ?? card.table[0];
  const words = namesFor(kind, card.table);
  const question = { title: `A name for ${key.join(".")}`, hint: QUESTIONS[kind] ?? "", words };
  return ask({ ...question, verb: "Add" }, (name) => {
    // After the dialog has given the focus back.
    if (name && name !== ASKED) setTimeout(() => askNames(card, key.with(at, name), use));
  });
}

/**
 * @param {Card} card
 * @param {string[]} key From the card's table.
 */
function add(card, key) {
  const shape = shapeAt(card.shape, key) ?? {};
  const [[inner] = []] = keysOf(shape);
  const given = valueAt(contentOf(card.settings), key);
  if (given !== null) return card.focus(key);
  if (!hasKeys(shape)) {
    const isSum = SUMS.some((name) => key.slice(-2).includes(name)) || key.length > 1;
    return card.begin(key, (isSum ? undefined : card.inEffect(key[0])) ?? firstOf(shape, key));
  }
  if (key[0] === "layer" && inner) return card.begin([...key, inner], undefined);
  return key[0] === "duck" ? card.begin([...key, "volume_db"], -12) : card.begin(key, {});
}

/**
 * @param {Card} card
 * @param {string[]} block The inner table to add to; none for the table itself.
 */
export function addMenu(card, block) {
  const { table, settings } = card;
  const shape = shapeAt(card.shape, block) ?? {};
  const own = valueAt(contentOf(settings), block);
  const content = isTable(own) ? own : {};
  const source = hasSource(content) || block.length ? content : contentOf(card.inherited);

  /** @type {(key: string[], group: string | undefined) => boolean} */
  function isOffered(key, group) {
    if (settings.some((setting) => startsWith(setting.key, [...block, ...key]))) return false;
    if (group === "Whole sound") return !block.length;
    // Music has no place, no speed and no blocks.
    if (key[0] === "by" && table[0] === "music") return key[1] === "param";
    if (key.length === 2 && !hasKeys(shapeAt(shape, key.slice(0, 1)) ?? {}))
      return key[0] in content && !isTable(content[key[0]]);
    if (group !== "Source") return true;
    if (table[0] === "defaults") return false;
    if (["play", "layer"].includes(key[0])) return true;
    return TRIMS.includes(key[0]) ? "play" in source : hasSource(source) || block.length > 0;
  }

  /** @type {Action[]} */
  const actions = keysUnder(card, shape, []).flatMap((key) => {
    const [outer, inner] = [shapeAt(shape, key.slice(0, 1)), shapeAt(shape, key) ?? {}];
    if (!isOffered(key, outer?.["x-group"])) return [];
    const run = () => askNames(card, key, (whole) => add(card, [...block, ...whole]));
    const group = heightsOf(inner) ? "Curves" : (outer?.["x-group"] ?? "Keys");
    const label = key.join(".").replace(/\.…$/, "…");
    return [{ group, label, title: inner.description ?? outer?.description, run }];
  });
  const curvesLast = actions.toSorted((a, b) => +(a.group === "Curves") - +(b.group === "Curves"));
  return (
    actions.length > 0 &&
    actionMenu("+ key", curvesLast, {
      "aria-label": `Add a key to ${block.at(-1) ?? card.header}`,
      "data-focus": `${card.id} ${block.join(".")} add`,
    })
  );
}
