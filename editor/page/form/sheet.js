// A scrolling column of cards. It makes each card, saves for it, and keeps the focus across redraws.

import { busNames, catalog } from "../state/catalog.js";
import { status } from "../state/connection.js";
import { edit, tryEdit } from "../state/edits.js";
import { hasKeys, keysOf, schemas, shapeAt, shapeOf } from "../state/schema.js";
import { hasSource, isSourceKey, keepingSource, trimWarning } from "../state/sources.js";
import {
  contentOf,
  headerOf,
  idOf,
  isTable,
  startsWith,
  valueAt,
  withValue,
} from "../state/tables.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { focusOn, redraw } from "../ui/redraw.js";
import { complain } from "../ui/toast.js";
import { becoming, lossWarning, textNeededBy } from "./effects.js";

/** @import { Setting, Shape, Table, Value, Written } from "../protocol.js" */
/** @import { Seen } from "../state/edits.js" */
/** @import { Content, Pairs } from "../state/tables.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Card } from "./card.js" */

/**
 * Sets a key. Below a value that stands for a table's first key, it writes that table out.
 * @type {(shape: Shape, content: Content, key: string[], value: Value | null) => Pairs}
 */
function setting(shape, content, key, value) {
  const [outer, above] = [
    shapeAt(shape, key.slice(0, -1)) ?? {},
    valueAt(content, key.slice(0, -1)),
  ];
  if (above === null || isTable(above) || hasKeys(outer) || value === null) return [[key, value]];
  return [[key.slice(0, -1), { [keysOf(outer)[0][0]]: above, [key[key.length - 1]]: value }]];
}

/**
 * @param {Seen} seen
 * @param {string} label
 * @param {Value} type
 * @param {import("../state/edits.js").Options} [options]
 * @returns {Promise<boolean>} Whether it was saved.
 */
export function setEffectType(seen, label, type, options) {
  const make = (/** @type {Content} */ content) => becoming(seen.table[1], type, content);
  const needed = textNeededBy(type);
  if (!needed || seen.settings.some(({ key }) => key[0] === needed))
    return edit(seen, label, make, options);
  const hint = shapeAt(shapeOf(seen.table), [needed])?.description ?? "";
  return ask({ title: `Its ${needed}`, hint, list: "sounds" }, (text) =>
    tryEdit(
      seen,
      label,
      (content) => [...make(content).filter(([key]) => key[0] !== needed), [[needed], text]],
      options,
    ),
  );
}

export class Sheet {
  element = h("div", { class: "cascade", tabindex: -1 });
  /** @type {Map<string, {key: string[], until: number}>} By card, a key that waits for its text, up to the revision that saves one. */
  #begun = new Map();
  /** The control to focus once it exists. */
  #awaited = "";
  #width = 0;
  /** @type {() => Child[]} */
  #build;

  /** @param {() => Child[]} build */
  constructor(build) {
    this.#build = build;
    for (const signal of [busNames, catalog, schemas]) signal.watch(() => this.draw());
    new ResizeObserver(() => {
      if (this.#width !== this.element.clientWidth) requestAnimationFrame(() => this.draw());
      this.#width = this.element.clientWidth;
    }).observe(this.element);
  }

  /** For other tables than the last. */
  reset() {
    this.#begun.clear();
    this.#awaited = "";
    this.element.scrollTop = 0;
  }

  draw() {
    if (!this.element.checkVisibility() || !schemas.value) return;
    redraw(this.element, this.#build, () => {
      if (this.#awaited && focusOn(this.element, this.#awaited)) this.#awaited = "";
    });
  }

  /** @param {Table} table Its menu of keys gets the focus, once it is drawn. */
  await(table) {
    this.#awaited = `${idOf(table)}  add`;
  }

  /**
   * @param {Table} table
   * @param {Written | null | undefined} written
   * @param {number} revision
   * @param {Partial<Card>} [cascaded] What a cascade knows of it.
   * @returns {Card}
   */
  card(table, written, revision, cascaded = {}) {
    const [id, shape] = [idOf(table), shapeOf(table)];
    const seen = { table, settings: written?.settings ?? [], revision };
    const { header = headerOf(table), inherited = [], packed = [] } = cascaded;
    // An undo may have taken the key out again before any table showed it.
    if (revision >= (this.#begun.get(id)?.until ?? Infinity)) this.#begun.delete(id);
    const waiting = this.#begun.get(id);
    const begun = waiting?.key;
    /** @type {Setting[]} */
    let settings = cascaded.settings ?? seen.settings.map((entry) => ({ ...entry, loses: null }));
    if (begun) {
      const row = { key: begun, value: "", loses: null };
      const at = settings.findIndex(({ key }) => startsWith(key, begun));
      if (at < 0) settings = [...settings, row];
      else if (settings[at].value === false) settings = settings.with(at, row);
      else this.#begun.delete(id);
    }

    /** @type {Card["save"]} */
    const save = (key, make, { verb = "set", ...options } = {}) => {
      const clashes = (/** @type {string[]} */ other) =>
        startsWith(other, key) || (isSourceKey(other[0]) && isSourceKey(key[0]));
      if (packed.some(clashes)) {
        complain(`A pack sets ${key.join(".")} of ${header}. Change it in the pack’s file.`);
        this.draw();
        return Promise.resolve(false);
      }
      const takesOver = key[0] !== "play" && isSourceKey(key[0]) && verb === "set";
      /** @type {(content: Content) => Pairs} */
      const whole = (content) =>
        takesOver ? keepingSource(make(content), content, inherited) : make(content);
      /** @type {(pairs: Pairs, content: Content) => string | undefined} */
      const caution = (pairs, content) =>
        hasSource(content) ? trimWarning(pairs, content) : undefined;
      return edit(seen, `${verb} ${key.join(".")} of ${header}`, whole, { caution, ...options });
    };
    /** @type {Card["set"]} */
    const set = async (key, update, options) => {
      if (update === null && begun && startsWith(begun, key) && this.#begun.delete(id)) this.draw();
      if (table[0] === "effect" && `${key}` === "type" && typeof update === "string") {
        const isSaved = await setEffectType(seen, `set type of ${header}`, update, {
          caution: lossWarning,
        });
        if (!isSaved) this.draw();
        return isSaved;
      }
      const shown = valueAt(contentOf(settings), key) ?? "";
      /** @type {(content: Content) => Pairs} */
      const make = (content) => {
        const old = valueAt(content, key);
        if (update === null && old === null) return [];
        // A duck with no keys still ducks.
        const block = key.slice(0, 2);
        if (
          update === null &&
          key[0] === "duck" &&
          key.length > 2 &&
          !withValue(valueAt(content, block), key.slice(2), null)
        ) {
          return [[block, {}]];
        }
        return setting(
          shape,
          content,
          key,
          typeof update === "function" ? update(old ?? shown) : update,
        );
      };
      const isSaved = await save(key, make, {
        ...options,
        verb: update === null ? "remove" : "set",
      });
      if (isSaved && waiting && startsWith(key, waiting.key))
        waiting.until = status.value?.revision ?? 0;
      return isSaved;
    };
    /** @type {Card["focus"]} */
    const focus = (key) => {
      const isInner = hasKeys(shapeAt(shape, key) ?? {});
      this.#awaited = `${id} ${key.join(".")}${isInner ? " add" : ""}`;
      this.draw();
    };
    /** @type {Card["begin"]} */
    const begin = (key, first) => {
      if (first === undefined) this.#begun.set(id, { key, until: Infinity });
      else set(key, first);
      focus(key);
    };
    return {
      place: written ? `${written.file}:${written.line}` : undefined,
      inEffect: () => undefined,
      params: [],
      width: Math.min(Math.max(this.element.clientWidth - 24, 200), 720),
      ...cascaded,
      ...{ id, table, shape, header, settings, inherited, packed, save, set, begin, focus },
    };
  }
}
