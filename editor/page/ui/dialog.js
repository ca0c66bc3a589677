// Modal dialogs. Escape closes one, and the focus returns to where it was.

import { fill, h, on } from "./dom.js";
import { complain } from "./toast.js";
import { button } from "./widgets.js";

/**
 * @param {string} title
 * @param {...(import("./dom.js").Child | import("./dom.js").Child[])} content
 */
export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), ...content);
  document.body.append(on(dialog, { close: () => dialog.remove() }));
  dialog.showModal();
  return dialog;
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} hint
 * @property {string} [value]
 * @property {string[]} [words] Offered to complete the last word; Tab takes the first.
 * @property {string} [list] The ID of a list of whole answers.
 * @property {string} [verb] Of its button.
 */

/**
 * Asks for one line of text, and hands it over unless the user cancels. If `use` fails, the dialog says
 * why and keeps the text.
 * @param {Question} question
 * @param {(answer: string) => unknown} use
 * @returns {Promise<boolean>} Whether it was used.
 */
export function ask({ title, hint, value = "", words = [], list, verb = "Save" }, use) {
  const field = h("input", {
    value,
    list,
    "aria-label": title,
    spellcheck: "false",
    autocomplete: "off",
  });
  const offers = h("div", "offers");
  const begun = () => (/\S*$/.exec(field.value)?.[0] ?? "").toUpperCase();
  const fitting = () => {
    const given = field.value.toUpperCase().split(/\s+/);
    const unused = words.filter((word) => !given.includes(word.toUpperCase()));
    return unused.filter((word) => word.toUpperCase().startsWith(begun()));
  };
  /** @param {string} word */
  const complete = (word) => {
    field.value = field.value.replace(/\S*$/, () => `${word} `);
    field.focus();
    offer();
  };
  const offer = () => {
    const chip = (/** @type {string} */ word) =>
      button(word, () => complete(word), { class: "tag", tabindex: -1 });
    fill(offers, fitting().slice(0, 60).map(chip));
  };
  on(field, {
    input: offer,
    keydown(event) {
      if (event.key !== "Tab" || event.shiftKey || !begun() || !fitting().length) return;
      event.preventDefault();
      complete(fitting()[0]);
    },
  });
  const cancel = button("Cancel", () => dialog.close());
  const actions = h("div", "actions", cancel, h("button", "primary", verb));
  const cause = h("p", { class: "cause bad", role: "alert" });
  let [isUsing, wasUsed] = [false, false];
  const form = on(
    h("form", {}, h("p", "dim", hint), field, cause, words.length > 0 && offers, actions),
    {
      async submit(event) {
        event.preventDefault();
        if (isUsing) return;
        isUsing = true;
        try {
          const used = use(field.value.trim());
          if (used instanceof Promise) await used;
          wasUsed = true;
          dialog.close();
        } catch (error) {
          // It may have been closed meanwhile.
          if (!dialog.open) complain(error);
          fill(cause, error instanceof Error ? error.message : `${error}`);
          field.focus();
        }
        isUsing = false;
      },
    },
  );
  const dialog = openDialog(title, form);
  offer();
  field.setSelectionRange(value.length, value.length);
  return new Promise((resolve) => on(dialog, { close: () => resolve(wasUsed) }));
}
