// The mixer: the engine's figures, the buses, one of them up close, and the voices.

import { api } from "../api.js";
import { speakerLabel } from "../form/tables.js";
import { perEdition } from "../state/connection.js";
import { aside, select, selectTable } from "../state/selection.js";
import { idOf } from "../state/tables.js";
import { fill, h, say } from "../ui/dom.js";
import { bytes, decibels, seconds, toDecibels, whole } from "../ui/format.js";
import { List } from "../ui/list.js";
import { bar, chips } from "../ui/widgets.js";
import { ChannelPanel } from "./channel.js";
import { Strip } from "./strip.js";

/** @import { Bus, Entry, Mixer, Voice } from "../protocol.js" */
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
      speakerLabel(voice.subject),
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

  let focused = "master";
  const open = (/** @type {string} */ bus) => selectTable(["bus", bus]);
  aside.watch((shown) => shown?.table?.[0] === "bus" && (focused = shown.table[1].trim()));
  const channel = new ChannelPanel(open);

  /** @type {Map<string, Entry[]>} The keys of the buses and of the effects. */
  let written = new Map();
  let revision = 0;
  const refresh = perEdition(async () => {
    const answer = await api.tables({ sections: ["bus", "effect"] });
    written = new Map(
      answer.tables.flatMap((own) => (own ? [[idOf(own.table), own.settings]] : [])),
    );
    ({ revision } = answer);
  });
  /** @type {import("./channel.js").Find} */
  const find = (...table) => ({ table, settings: written.get(idOf(table)) ?? [], revision });

  /** @param {Bus[]} all */
  function arrange(all) {
    const wanted = JSON.stringify(all.map(({ name, parent }) => [name, parent]));
    if (wanted === layout) return;
    layout = wanted;
    /** @type {(parent: string | null, depth: number) => Strip[]} */
    const below = (parent, depth) =>
      all
        .filter((bus) => bus.parent === parent)
        .flatMap(({ name }) => [
          new Strip(name, depth, () => open(name)),
          ...below(name, depth + 1),
        ]);
    strips = below(null, 0);
    fill(
      buses,
      strips.map((strip) => strip.element),
    );
  }

  const titles = ["Voice", "Sound", "Bus", "dB", "Time"].map((text) => h("span", {}, text));
  return {
    name: "Mixer",
    element: h(
      "section",
      "view mixer",
      h("dl", "figures", figures),
      buses,
      channel.element,
      h("div", { class: "row titles", "aria-hidden": true }, titles),
      voices.element,
    ),
    focus: () => (voices.selected ? voices.enter() : strips[0]?.mute.focus()),
    async poll() {
      const askedAt = performance.now();
      const [mixer] = await Promise.all([api.mixer(focused), refresh()]);
      FIGURES.forEach(([, , read], index) => {
        const [text, isBad = false] = read(mixer);
        say(values[index], text);
        values[index].classList.toggle("bad", isBad);
      });
      arrange(mixer.buses);
      const byName = new Map(mixer.buses.map((bus) => [bus.name, bus]));
      for (const strip of strips) {
        const bus = byName.get(strip.name);
        if (bus) strip.update(bus, askedAt, find("bus", bus.name));
        strip.element.classList.toggle("focused", strip.name === focused);
      }
      const { channel: own, parent = null } = byName.get(focused) ?? {};
      if (own && mixer.analysis) channel.update(own, parent, mixer.analysis, find);
      else if (!own && aside.value?.table?.[0] !== "bus") focused = "master";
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
