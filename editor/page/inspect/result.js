// What an event comes to: its sounds, its sums, and what it is auditioned with.

import { soundRow } from "../form/waveform.js";
import { inputsOf, playSelection, speaks, trial } from "../state/audition.js";
import { lacksSound } from "../state/selection.js";
import { h } from "../ui/dom.js";
import { numberField, textField } from "../ui/fields.js";
import { count, toml } from "../ui/format.js";

/** @import { Cascade } from "../protocol.js" */
/** @import { Explained } from "../state/selection.js" */

/** Notes that say what the heading of the details does. */
const IN_THE_HEADING = /^(site |retagged as |surrounded by )/;
const MOST_SOUNDS = 6;

/** @param {Cascade} cascade */
export function paramsOf(cascade) {
  const curved = inputsOf(cascade).flatMap((input) => input.slice(1));
  return [...new Set([...curved, ...(cascade.site?.params ?? [])])];
}

/** @param {Cascade} cascade */
function trialFields(cascade) {
  /** @type {(name: string, value: number | undefined, step: number, use: (value?: number) => void) => HTMLElement} */
  const field = (name, value, step, use) => {
    /** @param {number} [typed] */
    const play = (typed) => {
      use(typed);
      playSelection(false);
    };
    const range = { min: -Infinity, max: Infinity, step };
    const attributes = { "data-focus": `trial ${name}`, "aria-label": `Play at ${name}` };
    return h("label", "part", name, numberField(value, range, play, attributes));
  };
  const inputs = /** @type {const} */ (["distance", "speed", "count"]).filter(
    (name) => name === "distance" || inputsOf(cascade).some(([input]) => input === name),
  );
  /** @param {string} line */
  const say = (line) => {
    trial.line = line.trim();
    playSelection(false);
  };
  /** @type {(name: string, value?: number) => unknown} With none, it has the game's. */
  const setParam = (name, value) =>
    value === undefined ? trial.params.delete(name) : trial.params.set(name, value);
  const line = {
    "data-focus": "trial line",
    "aria-label": "Play the line",
    placeholder: cascade.line,
  };
  return h(
    "span",
    { class: "trial dim", title: "For auditions alone; it is not saved" },
    "Play at",
    inputs.map((name) =>
      field(name, trial.inputs[name], 1, (value) => (trial.inputs[name] = value)),
    ),
    paramsOf(cascade).map((name) =>
      field(name, trial.params.get(name), 0.1, (value) => setParam(name, value)),
    ),
    speaks(cascade) && h("label", "part", "line", textField(trial.line, say, line)),
  );
}

/** @param {Explained} event */
export function result(event) {
  const { cascade } = event;
  const { bound, sounds, totals, notes } = cascade;
  const lines = sounds.slice(0, MOST_SOUNDS).map(soundRow);
  const sums = Object.entries(totals).map(([key, total]) =>
    h("span", { title: "Added up over all rules" }, h("span", "dim", `Σ ${key} `), toml(total)),
  );
  return h(
    "div",
    "result",
    lacksSound(event) && h("p", "bad", "No rule gives this event a sound."),
    bound && !sounds.length && !speaks(cascade) && h("p", "dim", "It plays nothing."),
    lines,
    sounds.length > MOST_SOUNDS &&
      h("p", "dim", `and ${count(sounds.length - MOST_SOUNDS, "other")}`),
    h("p", "sums", sums, (sounds.length > 0 || speaks(cascade)) && trialFields(cascade)),
    notes.filter((note) => !IN_THE_HEADING.test(note)).map((note) => h("p", "dim", note)),
  );
}
