// The menu that adds a key, a curve or a layer to a rule.

import { busNames } from "../state/catalog.js";
import { ask } from "../ui/dialog.js";
import { h, on } from "../ui/dom.js";
import { GROUPS, KEYS, meaning, SUMS } from "./keys.js";
import { firstCurve, innerKey, INPUTS, layerOf, layersIn, OUTPUTS } from "./plots.js";

/** @import { Card } from "./rule.js" */

/** An error in a rule that has no `play`. */
const NEED_PLAY = ["offset", "length", "loop_region"];

/**
 * @param {Card} card
 * @param {string} [layer] The layer to add to, if not to the rule itself.
 */
export function addMenu(card, layer) {
  const { id, settings, inEffect, params, save } = card;
  const prefix = layer ? ["layer", layer] : [];
  const own = settings.filter((each) => layerOf(each) === layer);
  const given = new Set(own.map((each) => innerKey(each).join(".")));
  const hasSource = Boolean(layer) || given.has("play") || layersIn(settings).length > 0;

  /** @param {string[]} key */
  function add(key) {
    const name = key[0] === "layer" ? "play" : key[0];
    const kept = SUMS.includes(name) || name === "send" ? undefined : inEffect(name);
    const value = name === "by" ? firstCurve(key) : (kept ?? KEYS[name]?.first ?? null);
    save([[[...prefix, ...key], value]], [...prefix, ...key]);
  }

  /** @type {(() => void)[]} */
  const actions = [];
  /** @type {(text: string, action: () => void) => HTMLElement} */
  const option = (text, action) =>
    h("option", { value: actions.push(action) - 1, title: meaning(text) }, text);

  /** @type {(group: string, name: string) => boolean} */
  function isOffered(group, name) {
    if (given.has(name) || (layer && group === "Whole sound")) return false;
    if (group !== "Source") return true;
    if (card.table[0] === "defaults") return false;
    return name === "play" || (NEED_PLAY.includes(name) ? given.has("play") : hasSource);
  }
  const groups = Object.entries(GROUPS).map(([label, keys]) => {
    const names = Object.keys(keys).filter((name) => isOffered(label, name));
    const options = names.flatMap((name) =>
      (name === "send" ? busNames.value.map((bus) => [name, bus]) : [[name]])
        .filter((key) => !given.has(key.join(".")))
        .map((key) => option(key.join("."), () => add(key))),
    );
    if (label === "Source" && !layer && card.table[0] !== "defaults") {
      const question = { title: "A new layer", hint: "Its name, such as near or thud." };
      /** @param {string} name */
      const addLayer = (name) =>
        name && !layersIn(settings).includes(name) && add(["layer", name, "play"]);
      options.push(option("layer…", () => ask(question, addLayer)));
    }
    return options.length > 0 && h("optgroup", { label }, options);
  });

  const inputs = Object.keys(INPUTS).flatMap((input) =>
    input === "param" ? params.map((param) => [input, param]) : [[input]],
  );
  const curves = inputs
    .flatMap((input) => Object.keys(OUTPUTS).map((output) => ["by", ...input, output]))
    .filter((key) => !given.has(key.join(".")))
    .map((key) => option(key.join("."), () => add(key)));
  const question = { title: "A curve over a param", hint: "The name that the game gives it." };
  const others = Object.keys(OUTPUTS).map((output) =>
    option(`by.param.….${output}`, () =>
      ask(question, (name) => {
        if (name && !given.has(`by.param.${name}.${output}`)) add(["by", "param", name, output]);
      }),
    ),
  );

  const element = h(
    "select",
    { class: "add", "aria-label": `Add a key to ${layer ?? card.header}` },
    h("option", { value: "" }, "+ key"),
    groups,
    h("optgroup", { label: "Curves" }, curves, others),
  );
  element.dataset.focus = `${id} ${layer ?? ""} add`;
  // On a closed menu, each arrow or letter is a change. Only Enter or the open menu adds a key.
  let isBrowsing = false;
  const browse = () => {
    isBrowsing = true;
    setTimeout(() => (isBrowsing = false));
  };
  const choose = () => {
    const action = element.value && actions[Number(element.value)];
    element.value = "";
    if (action) action();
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
