// The controls for tags, and for a list of paths or of names.

import { playSound } from "../state/audition.js";
import { isMissing, isSound } from "../state/catalog.js";
import { parseTags, textsOf } from "../state/tables.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { iconButton, menu } from "../ui/widgets.js";
import { namesFor } from "./hints.js";
import { named } from "./slot.js";

/** @import { Shape } from "../protocol.js" */
/** @import { Slot } from "./slot.js" */

/** @param {Slot} slot */
export function tagsControl(slot) {
  const save = (/** @type {string} */ text) => slot.save(text.trim() ? parseTags(text) : null);
  return textField(textsOf(slot.value).join(" "), save, { ...named(slot), placeholder: "tags" });
}

/**
 * @param {Slot} slot
 * @param {Shape} item
 * @param {boolean} isNew Whether it is yet to be written.
 */
export function listControl(slot, item, isNew) {
  const texts = textsOf(slot.value);
  const names = namesFor(slot.key.at(-1) ?? "", slot.table);
  const isOfPaths = item.title === "a file or glob";
  const isOfSounds = isOfPaths && slot.key.at(-1) !== "lines";
  /** @type {(change: (old: string[]) => string[]) => Promise<boolean>} */
  const update = (change) =>
    slot.save((old) => {
      const changed = change(textsOf(old).filter(Boolean));
      return changed.length === 1 && isOfPaths ? changed[0] : changed;
    });
  /** @type {(index: number) => HTMLElement} Past the last, it adds one. */
  const field = (index) => {
    let shown = texts.at(index);
    /** @param {string} typed */
    const save = (typed) => {
      const [before, text] = [shown, typed.trim()];
      shown = text || undefined;
      // Another of its fields may have removed an entry since.
      return update((old) => {
        const at = before === undefined ? -1 : old[index] === before ? index : old.indexOf(before);
        return old.toSpliced(at < 0 ? old.length : at, 1, ...(text ? [text] : []));
      });
    };
    const attributes = named(slot, index ? `${index + 1}` : "");
    if (names) {
      const options = [...new Set([...names, ...(shown ? [shown] : [])])];
      return menu([["", shown ? "(remove)" : "add…"], ...options], shown ?? "", save, attributes);
    }
    const none = isOfSounds && !isNew ? "silent on purpose" : item.title;
    const placeholder = texts.length ? (isOfSounds ? "add a variation" : "add another") : none;
    return textField(shown ?? "", save, {
      ...attributes,
      placeholder,
      list: isOfSounds && "sounds",
    });
  };
  /** @param {string} path */
  const after = (path) =>
    isMissing(path)
      ? h("span", "badge bad", "missing")
      : isSound(path) && iconButton("play", `Play ${path}`, () => playSound(path));
  const lines = texts.map((text, index) =>
    h("div", "line", field(index), isOfSounds && after(text)),
  );
  const another = h("div", texts.length && !names ? "line another" : "line", field(texts.length));
  return h("div", names ? "lines names" : "lines", lines, another);
}
