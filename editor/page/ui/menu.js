// A menu of things to do, in the browser's own list.

import { h, on } from "./dom.js";

/** @typedef {{label: string, group?: string, title?: string, run: () => unknown}} Action */

/**
 * @param {string} text What it shows while it is closed.
 * @param {Action[]} actions
 * @param {import("./dom.js").Attributes} attributes
 */
export function actionMenu(text, actions, attributes) {
  const groups = [...new Set(actions.map(({ group }) => group))].flatMap((name) => {
    const options = actions.flatMap(({ group, label, title }, value) =>
      group === name ? h("option", { value, title }, label) : [],
    );
    return name ? [h("optgroup", { label: name }, options)] : options;
  });
  const element = h(
    "select",
    { class: "add", ...attributes },
    h("option", { value: "" }, text),
    groups,
  );
  // On a closed menu, each arrow or letter is a change. Only Enter or the open menu chooses.
  let isBrowsing = false;
  const browse = () => {
    isBrowsing = true;
    setTimeout(() => (isBrowsing = false));
  };
  const choose = () => {
    const action = element.value && actions[Number(element.value)];
    element.value = "";
    if (action) action.run();
  };
  return on(element, {
    change: () => isBrowsing || choose(),
    blur: () => (element.value = ""),
    keydown(event) {
      if (event.key === "Enter" && element.value) {
        event.preventDefault();
        choose();
      }
      browse();
    },
    keypress: browse,
  });
}
