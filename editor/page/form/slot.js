// One value of a table, as its control gets it.

/** @import { Table, Value } from "../protocol.js" */
/** @import { Options } from "../state/edits.js" */

/**
 * A control that changes a part of a value gives a function of the rest: that may have been saved anew
 * since the control was drawn.
 * @typedef {Value | null | ((old: Value) => Value | null)} Update
 */

/**
 * @typedef {object} Slot
 * @property {string} id Tells it from all others on the page.
 * @property {string} name
 * @property {Table} table
 * @property {string[]} key
 * @property {Value} value
 * @property {(update: Update, options?: Options) => Promise<boolean>} save Null removes the key.
 * @property {(first: Value | undefined) => void} begin Saves a first value; with none, waits for a text.
 */

/** @type {(slot: Slot, part?: string) => Record<string, string>} The attributes of one of its fields. */
export const named = ({ id, name }, part = "") => ({
  "aria-label": `${name} ${part}`.trim(),
  "data-focus": `${id} ${part}`.trim(),
});
