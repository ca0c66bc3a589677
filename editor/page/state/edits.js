// Sends edits one after another, and tells what became of each.
//
// A control may be used again before it is drawn anew. So an edit is worked out only at its turn, from
// the table as it was seen and this page's own edits since. It names the values that it expects, and
// the server refuses it if anyone else has changed one.

import { api } from "../api.js";
import { bytes } from "../ui/format.js";
import { complain, tell, warn } from "../ui/toast.js";
import { status, take } from "./connection.js";
import { Signal } from "./signal.js";
import { contentOf, idOf, isTable, valueAt, withValue } from "./tables.js";

/** @import { Entry, Status, Table, Value } from "../protocol.js" */
/** @import { Content, Pairs } from "./tables.js" */

/**
 * A table as the user saw it.
 * @typedef {object} Seen
 * @property {Table} table
 * @property {Entry[]} settings As its file had them.
 * @property {number} revision
 */

/**
 * @typedef {object} Options
 * @property {string} [gesture] Edits in a row with the same one are one step of undo.
 * @property {boolean} [isPassing] A value on the way, which a later one of its gesture may overtake.
 * @property {string} [file] Where a new table goes.
 * @property {(pairs: Pairs, before: Content) => string | undefined} [caution] Told once it is saved.
 */

/** How many changes the page has saved, and how many were refused. */
export const [saves, refusals] = [new Signal(0), new Signal(0)];

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;

/** @type {{id: string, pairs: Pairs, revision: number}[]} This page's last edits. */
let log = [];
/** @type {Map<string, object>} The latest edit of each gesture that has one under way. */
const latest = new Map();

/**
 * @template T
 * @param {() => Promise<T>} task
 */
function inTurn(task) {
  waiting++;
  const done = queue.then(task).finally(() => waiting--);
  // The controls go back to what the file says.
  queue = done.catch(() => refusals.value++);
  return done;
}

/** @type {(answer: {status: Status}, text: string) => void} */
function saved(answer, text) {
  take(answer.status);
  tell(text);
  saves.value++;
}

/** Waits for the changes that are under way. */
export function editsSettled() {
  return queue;
}

export function isSaving() {
  return waiting > 0;
}

let gesturesMade = 0;

export function newGesture() {
  return `${performance.timeOrigin} ${++gesturesMade}`;
}

/**
 * @param {Seen} seen
 * @param {string} label
 * @param {Pairs | ((content: Content) => Pairs)} make
 * @param {Options} [options]
 * @throws If it is refused.
 */
export function tryEdit({ table, settings, revision }, label, make, options = {}) {
  const { gesture, isPassing, file, caution } = options;
  const [id, ticket] = [idOf(table), {}];
  if (gesture) latest.set(gesture, ticket);
  return inTurn(async () => {
    if (gesture && latest.get(gesture) === ticket) latest.delete(gesture);
    else if (isPassing) return;
    /** @type {Value | null} */
    let now = contentOf(settings);
    for (const own of log.filter((each) => each.id === id && each.revision > revision)) {
      for (const [key, value] of own.pairs) now = withValue(now, key, value);
    }
    const content = isTable(now) ? now : {};
    const pairs = Array.isArray(make) ? make : make(content);
    if (!pairs.length) return;
    const whole = Object.keys(content).length ? content : null;
    const changes = pairs.map(([key, value]) => ({ table, key, value, was: valueAt(whole, key) }));
    const answer = await api.edit({ label, changes, revision, gesture, file });
    log = [...log.slice(-200), { id, pairs, revision: answer.status.revision }];
    saved(answer, `Saved in ${answer.file}: ${label}`);
    const words = caution?.(pairs, content);
    if (words) warn(words);
  });
}

/**
 * As `tryEdit`, but it shows a refusal, and says whether it was saved.
 * @param {Parameters<typeof tryEdit>} wanted
 */
export function edit(...wanted) {
  return tryEdit(...wanted).then(
    () => true,
    (error) => {
      complain(error);
      return false;
    },
  );
}

/** @type {(step: typeof api.undo, verb: string) => Promise<void>} */
const travel = (step, verb) =>
  inTurn(async () => {
    const answer = await step();
    log = [];
    saved(answer, `${verb}: ${answer.label}`);
  }).catch(complain);

export const undo = () => travel(api.undo, "Undone");
export const redo = () => travel(api.redo, "Redone");

/**
 * Gives the sound's name for `play`.
 * @param {Blob} file
 * @param {string} path Within the catalog.
 * @param {string} gesture
 * @throws If it is refused.
 */
export function upload(file, path, gesture) {
  return inTurn(async () => {
    // A browser reports an upload that is cut short, or a file that it cannot read, as a lost connection.
    const limit = status.value?.uploadLimit ?? Infinity;
    if (file.size > limit) {
      throw new Error(`${path} has ${bytes(file.size)}; the editor takes ${bytes(limit)}.`);
    }
    const content = await file.arrayBuffer().catch((cause) => {
      throw new Error(`${path} cannot be read.`, { cause });
    });
    const answer = await api.upload(path, content, gesture);
    take(answer.status);
    tell(`Added ${answer.sound}`);
    return answer.sound;
  });
}
