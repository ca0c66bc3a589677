// What the details are about: an event with its cascade, or something else.

import { api, Refusal } from "../api.js";
import { edition } from "./connection.js";
import { refusals } from "./edits.js";
import { coalesced, Signal } from "./signal.js";

/** @import { Cascade, Row, Subject, Table } from "../protocol.js" */
/** @typedef {{subject: Subject, cascade: Cascade}} Explained */
/** @typedef {{table?: Table, build?: () => Node[]}} Aside */

/** Null with nothing selected; a text says why there is no cascade. */
export const selection = new Signal(/** @type {Explained | string | null} */ (null));

/** The selected event's row, if it was chosen in the feed. */
export const selectedRow = new Signal(/** @type {Row | null} */ (null));

/** What is selected in place of an event: a table, or what a view builds for it. */
export const aside = new Signal(/** @type {Aside | null} */ (null));

/** @type {Subject | undefined} */
let wanted;
let fetched = Promise.resolve();

/** @param {Explained | string} event */
function show(event) {
  selection.value = event;
  aside.value = null;
}

async function explain() {
  const subject = wanted;
  if (!subject) return;
  try {
    const cascade = await api.explain(subject);
    if (subject === wanted) show({ subject, cascade });
  } catch (error) {
    if (subject === wanted && error instanceof Refusal) show(error.message);
  }
}

const refresh = coalesced(explain);
edition.watch(refresh);
refusals.watch(refresh);

/**
 * @param {Subject} subject
 * @param {Row | null} [row]
 */
export function select(subject, row = null) {
  selectedRow.value = row;
  wanted = subject;
  fetched = explain();
}

/** @param {Aside | null} [other] What is shown in its place. */
export function deselect(other = null) {
  wanted = undefined;
  aside.value = other;
  selection.value = selectedRow.value = null;
}

/** @param {Table} table A speaker is shown as an event, with the rules that its tags meet. */
export function selectTable(table) {
  if (table[0] === "speaker") select({ speaker: table[1] });
  else deselect({ table });
}

/** The table that the details are about, if any. */
export function selectedTable() {
  return aside.value?.table ?? (explained() ? speakerOf(explained()?.cascade) : undefined);
}

/** @param {Cascade | undefined} cascade The table of the speaker that it is about. */
export function speakerOf(cascade) {
  return cascade?.rules.find(({ table }) => table[0] === "speaker")?.table;
}

/** The selection, if it has a cascade. */
export function explained() {
  return typeof selection.value === "string" ? null : selection.value;
}

/** @param {Explained} event An `update` or a `stop`, which never plays a sound of its own. */
export function isControl({ cascade: { site } }) {
  return site?.mode === "stop" || site?.mode === "update";
}

/** @param {Explained} event */
export function isPlaylist({ subject, cascade }) {
  return subject.site === null && cascade.tags.includes("MUSIC");
}

/** @param {Explained} event A site whose sounds are in rules with tags that it gets at run time. */
export function awaitsTags(event) {
  const { subject, cascade } = event;
  const isAsWritten = !subject.with?.length && !subject.around;
  return isAsWritten && !cascade.bound && Boolean(cascade.site?.covered) && !isControl(event);
}

/** @param {Explained} event Music and speakers have no site, and may get their sound elsewhere. */
export function lacksSound(event) {
  const { subject, cascade } = event;
  return !cascade.bound && subject.site !== null && !isControl(event) && !awaitsTags(event);
}

/** Waits for the last `select`, so that a quick key acts on the event that was just chosen. */
export function selectionSettled() {
  return fetched;
}
