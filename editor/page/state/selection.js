// The event that the details are about, and its cascade.

import { api, Refusal } from "../api.js";
import { edition } from "./connection.js";
import { coalesced, Signal } from "./signal.js";

/** @import { Cascade, Row, Subject } from "../protocol.js" */
/** @typedef {{subject: Subject, cascade: Cascade}} Explained */

/** Null with nothing selected; a text says why there is no cascade. */
export const selection = new Signal(/** @type {Explained | string | null} */ (null));

/** The selected event's row, if it was chosen in the feed. */
export const selectedRow = new Signal(/** @type {Row | null} */ (null));

/** @type {Subject | undefined} */
let wanted;
let fetched = Promise.resolve();

async function explain() {
  const subject = wanted;
  if (!subject) return;
  if (!subject.site && !subject.tags?.length) {
    selection.value = "This speaker has no tags. Its keys are in its level’s file.";
    return;
  }
  try {
    const cascade = await api.explain(subject);
    if (subject === wanted) selection.value = { subject, cascade };
  } catch (error) {
    if (subject === wanted && error instanceof Refusal) selection.value = error.message;
  }
}

export const refreshSelection = coalesced(explain);
edition.watch(refreshSelection);

/**
 * @param {Subject} subject
 * @param {Row | null} [row]
 */
export function select(subject, row = null) {
  selectedRow.value = row;
  wanted = subject;
  fetched = explain();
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
