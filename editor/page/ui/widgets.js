// The small controls that every view uses.

import { h, on, set, svg } from "./dom.js";
import { fold } from "./format.js";

/** @typedef {import("./dom.js").Attributes} Attributes */

/** Paths on a grid of 16, stroked. */
const ICONS = {
  play: "M5 3.5v9l7.5-4.5z",
  stop: "M4.5 4.5h7v7h-7z",
  pause: "M5.5 3.5v9m5-9v9",
  clear: "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11M4.2 11.8l7.6-7.6",
  close: "M4.5 4.5l7 7m0-7l-7 7",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3l-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11v11m2-10.5v10m1.5-9v8",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.7 8 10m0 2.7v.1",
  flag: "M4 14V2.5h8l-2 3l2 3H4",
  tag: "M2.5 2.5h5l6 6l-5 5l-6-6zM5.5 5.5h.1",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  twist: "M6 4l4 4l-4 4",
  upload: "M8 10.5v-8M5 5.5l3-3l3 3M3 10.5v3h10v-3",
  loop: "M11 2.5l2 2l-2 2M13 4.5H6a3 3 0 0 0-3 3M5 13.5l-2-2l2-2M3 11.5h7a3 3 0 0 0 3-3",
  bin: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  up: "M4 10l4-4l4 4",
  down: "M4 6l4 4l4-4",
  mute: "M2.5 6v4H5l3 2.5v-9L5 6zM10.5 6l4 4m0-4l-4 4",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const attributes = { class: `icon i-${name}`, viewBox: "0 0 16 16", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {import("./dom.js").Child | import("./dom.js").Child[]} content
 * @param {(event: MouseEvent) => void} click
 * @param {Attributes} [attributes]
 */
export function button(content, click, attributes = {}) {
  return on(h("button", { type: "button", ...attributes }, content), { click });
}

/**
 * For what must not happen twice on a double click, as when the next row slides under the pointer.
 * @param {(event: MouseEvent) => void} click
 * @returns {(event: MouseEvent) => unknown}
 */
export const once = (click) => (event) => event.detail > 1 || click(event);

/**
 * @param {Icon} name
 * @param {string} title
 * @param {(event: MouseEvent) => void} click
 * @param {Attributes} [attributes]
 */
export function iconButton(name, title, click, attributes = {}) {
  const act = name === "close" || name === "bin" ? once(click) : click;
  return button(icon(name), act, { class: "bare", title, "aria-label": title, ...attributes });
}

/**
 * A button that stays down.
 * @param {import("./dom.js").Child | import("./dom.js").Child[]} content
 * @param {(isOn: boolean) => void} change
 * @param {Attributes} [attributes]
 */
export function toggle(content, change, attributes = {}) {
  const flip = () => {
    set(element, { "aria-pressed": !isOn(element) });
    change(isOn(element));
  };
  const element = button(content, flip, { "aria-pressed": false, ...attributes });
  return element;
}

/** @param {Element} element A `toggle`. */
export function isOn(element) {
  return element.getAttribute("aria-pressed") === "true";
}

/**
 * A menu of values.
 * @param {(string | [value: string, label: string])[]} options
 * @param {string} value
 * @param {(value: string) => void} change
 * @param {Attributes} attributes
 */
export function menu(options, value, change, attributes) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const items = pairs.map(([each, label]) => h("option", { value: each }, label));
  const element = h("select", attributes, items);
  element.value = value;
  return on(element, { change: () => change(element.value) });
}

/**
 * A search field above a list. Down and Enter go on to the list.
 * @param {string} label
 * @param {() => void} change
 * @param {() => void} leave
 */
export function searchField(label, change, leave) {
  const attributes = { type: "search", placeholder: label, "aria-label": label };
  return on(h("input", { ...attributes, spellcheck: "false" }), {
    input: change,
    keydown(event) {
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      leave();
    },
  });
}

/**
 * The test of a search: a text must have each word, and none that starts with a minus.
 * @param {string} query
 * @returns {(text: string) => boolean} Takes text that is folded.
 */
export function matcher(query) {
  const words = fold(query).split(/\s+/);
  const wanted = words.filter((word) => !word.startsWith("-"));
  const barred = words.filter((word) => /^-./.test(word)).map((word) => word.slice(1));
  return (text) =>
    wanted.every((word) => text.includes(word)) && !barred.some((word) => text.includes(word));
}

/**
 * @param {readonly string[]} tags
 * @param {string} [kind] A class for each.
 */
export function chips(tags, kind = "") {
  return tags.map((tag) => h("span", `tag ${kind}`, tag));
}

/**
 * A bar that is filled to a share, from 0 to 1.
 * @param {number} share
 * @param {string} [kind]
 */
export function bar(share, kind = "") {
  const element = h("span", `bar ${kind}`);
  setBar(element, share);
  return element;
}

/**
 * @param {HTMLElement} element A `bar`.
 * @param {number} share
 */
export function setBar(element, share) {
  element.style.setProperty("--share", `${(100 * Math.min(Math.max(share, 0), 1)).toFixed(1)}%`);
}

let groupsMade = 0;

/**
 * A row of buttons of which one is down, at first the first.
 * @param {string} label
 * @param {Record<string, string>} options Their labels, by value.
 * @param {() => void} change
 */
export function choice(label, options, change) {
  const name = `choice-${++groupsMade}`;
  const values = Object.keys(options);
  const radios = values.map((value, at) =>
    h("input", { type: "radio", name, value, checked: !at }),
  );
  const labels = radios.map((radio) => h("label", {}, radio, options[radio.value]));
  const group = h("div", { class: "choice", role: "radiogroup", "aria-label": label }, labels);
  return {
    element: on(group, { change }),
    get value() {
      return radios.find((radio) => radio.checked)?.value ?? values[0];
    },
  };
}
