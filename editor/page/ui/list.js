// A list of any length, of which only the rows in view exist. One row is selected, by key or click.

import { fill, h, on, set } from "./dom.js";

/** In pixels; `--row` in the style sheet. */
const ROW = 24;
/** Rows kept past each edge, so that scrolling shows no gap. */
const SPARE = 4;

let rowsMade = 0;

/**
 * @template T
 * @typedef {object} ListOptions
 * @property {string} label
 * @property {"listbox" | "tree"} [role]
 * @property {(item: T) => string} key
 * @property {(item: T, row: HTMLElement) => import("./dom.js").Child[]} cells A row is drawn
 *   again only when its item is another object.
 * @property {(item: T) => void} [select]
 * @property {(item: T) => void} [activate] On Enter or a double click.
 * @property {(item: T, key: string) => boolean} [press] Says whether it used the key.
 */

/** @template T */
export class List {
  /** @type {readonly T[]} */
  items = [];
  /** @type {string | undefined} */
  #selected;
  /** @type {Map<string, {row: HTMLElement, item?: T}>} */
  #shown = new Map();
  #rows = h("div", "rows");
  #empty = h("p", "empty");
  #options;

  /** @param {ListOptions<T>} options */
  constructor(options) {
    this.#options = options;
    const { role = "listbox", label } = options;
    const attributes = { class: "list", role, "aria-label": label, tabindex: 0 };
    this.element = on(h("div", attributes, this.#rows, this.#empty), {
      scroll: () => this.#draw(),
      keydown: (event) => this.#press(event),
      // Not `click`: a busy row is drawn again between the press and the release.
      pointerdown: (event) => this.#choose(this.#indexAt(event)),
      mousedown: (event) => {
        if (this.#indexAt(event) < 0) return;
        event.preventDefault();
        this.element.focus();
        if (event.detail === 2) this.#activate();
      },
    });
    let height = 0;
    new ResizeObserver(() => {
      // A pane that grows beside the list must not push the selected row out of view.
      const below = this.#indexOf(this.#selected) * ROW - this.element.scrollTop;
      if (below >= 0 && below < height) this.reveal(this.#selected);
      else this.#draw();
      height = this.element.clientHeight;
    }).observe(this.element);
  }

  /** The selected item, if it is in the list. */
  get selected() {
    return this.items[this.#indexOf(this.#selected)];
  }

  /**
   * @param {readonly T[]} items
   * @param {string} [empty] What to say if there are none.
   */
  setItems(items, empty = "") {
    const { scrollTop } = this.element;
    const first = Math.floor(scrollTop / ROW);
    const anchor = scrollTop > 0 ? this.items[first] : undefined;
    this.items = items;
    this.#rows.style.height = `${items.length * ROW}px`;
    set(fill(this.#empty, empty), { hidden: items.length > 0 });
    // Rows that arrive above must not push away what is being read.
    const moved = anchor ? this.#indexOf(this.#options.key(anchor)) : -1;
    if (moved >= 0 && moved !== first) this.element.scrollTop = scrollTop + (moved - first) * ROW;
    this.#draw();
  }

  /** Draws every row again, for a change that is not in its item. */
  refresh() {
    for (const shown of this.#shown.values()) shown.item = undefined;
    this.#draw();
  }

  /**
   * Selects a row and scrolls to it, without calling `select`.
   * @param {string | undefined} key
   */
  reveal(key) {
    this.#selected = key;
    const top = this.#indexOf(key) * ROW;
    const { scrollTop, clientHeight } = this.element;
    if (top >= 0) {
      this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + ROW - clientHeight));
    }
    this.#draw();
  }

  /** Takes the keyboard, and selects the first row if none is. */
  enter() {
    this.element.focus();
    if (!this.selected) this.#choose(0);
  }

  /** @param {string | undefined} key */
  #indexOf(key) {
    return key === undefined ? -1 : this.items.findIndex((item) => this.#options.key(item) === key);
  }

  /** @param {MouseEvent} event */
  #indexAt(event) {
    const row = event.target instanceof Element && event.target.closest(".row");
    return row && event.button === 0 ? Number(row.getAttribute("data-index")) : -1;
  }

  /** @param {number} index */
  #choose(index) {
    const item = this.items[index];
    if (!item) return;
    this.reveal(this.#options.key(item));
    this.#options.select?.(item);
  }

  #activate() {
    if (this.selected) this.#options.activate?.(this.selected);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.max(1, Math.floor(this.element.clientHeight / ROW) - 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (step) {
      const index = this.#indexOf(this.#selected) + step;
      this.#choose(Math.min(Math.max(index, 0), this.items.length - 1));
    } else if (event.key === "Enter") {
      this.#activate();
    } else if (!this.selected || !this.#options.press?.(this.selected, event.key)) {
      return;
    }
    event.preventDefault();
  }

  #draw() {
    const { key, cells, role } = this.#options;
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW) - SPARE);
    const end = Math.min(this.items.length, Math.ceil((scrollTop + clientHeight) / ROW) + SPARE);
    const before = this.#shown;
    this.#shown = new Map();
    let active;
    for (let index = first; index < end; index++) {
      const item = this.items[index];
      const shown = before.get(key(item)) ?? { row: this.#addRow(role) };
      before.delete(key(item));
      this.#shown.set(key(item), shown);
      if (shown.item !== item) fill(shown.row, cells(item, shown.row));
      shown.item = item;
      const isSelected = key(item) === this.#selected;
      if (isSelected) active = shown.row.id;
      set(shown.row, { "aria-selected": isSelected, "data-index": index });
      set(shown.row, { "aria-posinset": index + 1, "aria-setsize": this.items.length });
      shown.row.style.top = `${index * ROW}px`;
    }
    for (const { row } of before.values()) row.remove();
    set(this.element, { "aria-activedescendant": active });
  }

  /** @param {string | undefined} role The list's. */
  #addRow(role) {
    const attributes = { id: `row-${++rowsMade}`, role: role === "tree" ? "treeitem" : "option" };
    return this.#rows.appendChild(h("div", { class: "row", ...attributes }));
  }
}
