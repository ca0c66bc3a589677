// Sends edits one after another, and tells what became of each.

import { api } from "../api.js";
import { bytes } from "../ui/format.js";
import { complain, tell } from "../ui/toast.js";
import { status, take } from "./connection.js";
import { refreshSelection } from "./selection.js";
import { Signal } from "./signal.js";

/** @import { Edit, Status } from "../protocol.js" */

/** How many changes the page has saved. */
export const saves = new Signal(0);

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @template {{status: Status}} T
 * @param {() => Promise<T>} send
 * @param {(answer: T) => string} describe
 * @returns {Promise<T | undefined>} Nothing if it was refused.
 */
function change(send, describe) {
  const done = queue.then(async () => {
    try {
      const answer = await send();
      take(answer.status);
      tell(describe(answer));
      saves.value++;
      return answer;
    } catch (error) {
      complain(error);
      // The controls go back to what the file says.
      refreshSelection();
      return undefined;
    }
  });
  queue = done;
  return done;
}

/** Waits for the changes that are under way. */
export function editsSettled() {
  return queue;
}

/** @param {Edit} wanted */
export function edit(wanted) {
  return change(
    () => api.edit(wanted),
    ({ label, file }) => `Saved in ${file}: ${label}`,
  );
}

export function undo() {
  return change(api.undo, ({ label }) => `Undone: ${label}`);
}

export function redo() {
  return change(api.redo, ({ label }) => `Redone: ${label}`);
}

/**
 * @param {File} file
 * @param {string} folder Within the catalog.
 */
export function upload(file, folder) {
  const send = async () => {
    // A browser reports an upload that is cut short as a lost connection.
    const limit = status.value?.uploadLimit ?? Infinity;
    if (file.size > limit) {
      throw new Error(`${file.name} has ${bytes(file.size)}; the editor takes ${bytes(limit)}.`);
    }
    return api.upload(`${folder}/${file.name}`, file);
  };
  return change(send, ({ sound }) => `Added ${sound}`);
}
