// The mixer: the engine's figures, the buses, and the voices.

import { api } from "../api.js";
import { select } from "../state/selection.js";
import { fill, h, say } from "../ui/dom.js";
import { bytes, decibels, seconds, toDecibels, whole } from "../ui/format.js";
import { List } from "../ui/list.js";
import { bar, chips } from "../ui/widgets.js";
import { Strip } from "./strip.js";

/** @import { Bus, Mixer, Voice } from "../protocol.js" */
/** @typedef {Voice & {key: string}} KeyedVoice */

/** @type {[label: string, meaning: string, read: (mixer: Mixer) => [string, boolean?]][]} */
const FIGURES = [
  ["real", "Voices that are mixed", (m) => [whole(m.realVoices)]],
  ["virtual", "Voices that keep their place in time, unheard", (m) => [whole(m.virtualVoices)]],
  [
    "load",
    "The share of real time that mixing takes",
    (m) => [`${(m.load * 100).toFixed(1)}%`, m.load > 0.7],
  ],
  ["underruns", "Times that the output ran dry", (m) => [whole(m.underruns), m.underruns > 0]],
  [
    "stream gaps",
    "Times that a stream ran dry",
    (m) => [whole(m.streamUnderruns), m.streamUnderruns > 0],
  ],
  ["dropped", "Commands that the queue had no room for", (m) => [whole(m.dropped), m.dropped > 0]],
  ["memory", "Decoded sounds", (m) => [bytes(m.clipBytes)]],
];

/**
 * @param {KeyedVoice} voice
 * @param {HTMLElement} row
 */
function voiceCells(voice, row) {
  const level = toDecibels(voice.gain);
  row.classList.toggle("virtual", voice.virtual);
  const state = voice.paused ? "paused" : voice.virtual ? "virtual" : voice.looping && "loop";
  return [
    h(
      "span",
      "tags",
      chips(voice.tags),
      !voice.tags.length && "a speaker",
      state && h("span", "mode", state),
    ),
    h("span", { class: "sound", title: voice.sound }, voice.sound),
    h("span", "dim", voice.bus),
    h("span", "gain", bar(1 + level / 60), decibels(level)),
    h("span", "place", seconds(voice.time)),
  ];
}

/** @param {() => void} openDetails */
export function mixerView(openDetails) {
  const values = FIGURES.map(() => h("dd"));
  const figures = FIGURES.map(([label, title], index) =>
    h("div", { title }, h("dt", {}, label), values[index]),
  );
  const buses = h("div", "buses");
  /** @type {Strip[]} */
  let strips = [];
  let layout = "";
  /** @type {List<KeyedVoice>} */
  const voices = new List({
    label: "Voices",
    key: (voice) => voice.key,
    cells: voiceCells,
    select: (voice) => select(voice.subject),
    activate: openDetails,
  });

  /** @param {Bus[]} all */
  function arrange(all) {
    const wanted = JSON.stringify(all.map(({ name, parent }) => [name, parent]));
    if (wanted === layout) return;
    layout = wanted;
    /** @type {(parent: string | null, depth: number) => Strip[]} */
    const below = (parent, depth) =>
      all
        .filter((bus) => bus.parent === parent)
        .flatMap(({ name }) => [new Strip(name, depth), ...below(name, depth + 1)]);
    strips = below(null, 0);
    fill(
      buses,
      strips.map((strip) => strip.element),
    );
  }

  const titles = ["Voice", "Sound", "Bus", "Gain, dB", "Time"].map((text) => h("span", {}, text));
  return {
    name: "Mixer",
    element: h(
      "section",
      "view mixer",
      h("dl", "figures", figures),
      buses,
      h("div", { class: "row titles", "aria-hidden": true }, titles),
      voices.element,
    ),
    focus: () => (voices.selected ? voices.enter() : strips[0]?.mute.focus()),
    async poll() {
      const askedAt = performance.now();
      const mixer = await api.mixer();
      FIGURES.forEach(([, , read], index) => {
        const [text, isBad = false] = read(mixer);
        say(values[index], text);
        values[index].classList.toggle("bad", isBad);
      });
      arrange(mixer.buses);
      for (const bus of mixer.buses)
        strips.find(({ name }) => name === bus.name)?.update(bus, askedAt);
      /** @type {Map<number, number>} */
      const layers = new Map();
      const keyed = mixer.voices.map((voice) => {
        layers.set(voice.serial, (layers.get(voice.serial) ?? 0) + 1);
        return { ...voice, key: `${voice.serial} ${layers.get(voice.serial)}` };
      });
      voices.setItems(keyed, "Nothing is playing.");
      return mixer.status;
    },
  };
}
