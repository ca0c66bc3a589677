// The bus that is in focus: its chain, its spectrum, its loudness, and what acts on it.

import { api } from "../api.js";
import { isReadOnly } from "../state/connection.js";
import { contentOf } from "../state/tables.js";
import { fill, h, say } from "../ui/dom.js";
import { decibels, hertz } from "../ui/format.js";
import { complain } from "../ui/toast.js";
import { bar, button, setBar } from "../ui/widgets.js";
import { Spectrum } from "./spectrum.js";

/** @import { Analysis, Channel, Modifier } from "../protocol.js" */
/** @import { Seen } from "../state/edits.js" */
/** @import { Knob } from "./spectrum.js" */
/** @typedef {(section: string, name: string) => Seen} Find */

/** Decibels of gain reduction that fill its bar. */
const DEEPEST = 24;
/** Past these, a bus's own filters are off. */
const [OPEN, LOWEST] = [20_000, 10];

/** @param {Seen} bus */
export function sendsOf({ settings }) {
  return settings.flatMap(({ key, value }) =>
    key[0] === "send" && typeof value === "number" ? { to: key[1], value } : [],
  );
}

/** @param {Modifier} modifier */
export function modifierText({ kind, cause, volumeDb }) {
  const amount = volumeDb ? ` ${decibels(volumeDb)}` : "";
  return kind === "duck" ? `ducked${amount} by ${cause}` : `when ${cause}${amount}`;
}

/**
 * Only what is written as a plain number: a curve or a `when` would move the rest straight back.
 * @param {Channel} channel
 * @param {Find} find
 * @returns {Knob[]}
 */
function knobsOf({ name: bus, effects }, find) {
  const filters = [...new Map(effects.map((slot) => [slot.name, slot])).values()].flatMap(
    ({ name, values }) => {
      const seen = find("effect", name);
      const { hz, gain_db: gain = 0 } = contentOf(seen.settings);
      const isCurved = seen.settings.some(
        ({ key }) => key[0] === "by" && ["hz", "gain_db"].includes(key[3]),
      );
      const knob = {
        name,
        seen,
        key: "hz",
        hz: Number(hz),
        gain: "gain_db" in values ? Number(gain) : undefined,
      };
      return typeof hz === "number" && !isCurved ? [knob] : [];
    },
  );
  const seen = find("bus", bus);
  const own = ["highpass_hz", "lowpass_hz"].flatMap((key) => {
    const hz = contentOf(seen.settings)[key];
    return typeof hz === "number" ? [{ name: key, seen, key, hz }] : [];
  });
  return isReadOnly() ? [] : [...filters, ...own];
}

export class ChannelPanel {
  #spectrum = new Spectrum();
  #chain = h("div", "chain");
  #acting = h("div", "acting");
  #loudness = ["momentary", "short", "integrated"].map((name) => h("dd", name));
  /** @type {({meter: HTMLElement, amount: HTMLElement} | undefined)[]} By the effects' order. */
  #reductions = [];
  #layout = "";
  #bus = "";

  /** @param {(bus: string) => void} open */
  constructor(open) {
    this.open = open;
    const labels = [
      ["M", "Momentary: over 0.4 s"],
      ["S", "Short-term: over 3 s"],
      ["I", "Integrated: since the bus was chosen, or reset"],
    ];
    const figures = labels.map(([label, title], at) =>
      h("div", { title }, h("dt", {}, label), this.#loudness[at]),
    );
    const reset = button("Reset", () => api.resetLoudness(this.#bus).catch(complain), {
      class: "bare",
    });
    const loudness = h(
      "dl",
      { class: "loudness", "aria-label": "Loudness" },
      figures,
      h("span", "dim", "LUFS"),
      reset,
    );
    this.element = h(
      "div",
      "channel",
      this.#chain,
      this.#spectrum.element,
      h("div", "below", this.#acting, loudness),
    );
  }

  /** @type {(channel: Channel, parent: string | null, find: Find) => void} */
  #arrange(channel, parent, find) {
    const { name, effects, lowpassHz, highpassHz } = channel;
    const filters = [
      highpassHz > LOWEST && `high-pass ${hertz(highpassHz)}`,
      lowpassHz < OPEN && `low-pass ${hertz(lowpassHz)}`,
    ];
    const sends = sendsOf(find("bus", name));
    const layout = JSON.stringify([
      name,
      parent,
      effects.map((slot) => [slot.name, slot.type]),
      filters,
      sends,
    ]);
    if (layout === this.#layout) return;
    this.#layout = layout;
    this.#reductions = effects.map(({ type }) =>
      ["compressor", "limiter"].includes(type)
        ? { meter: bar(0, "reduction"), amount: h("span", "amount") }
        : undefined,
    );
    const slots = effects.map((slot, at) => {
      const reduction = this.#reductions[at];
      const gauge =
        reduction &&
        h(
          "span",
          { class: "gauge", title: "Gain reduction, in dB" },
          reduction.meter,
          reduction.amount,
        );
      return h(
        "span",
        { class: "slot", "aria-label": slot.name },
        slot.name,
        h("span", "dim", slot.type),
        gauge,
      );
    });
    const link = (/** @type {string} */ bus) =>
      button(bus, () => this.open(bus), { class: "link" });
    fill(
      this.#chain,
      button(name, () => this.open(name), {
        class: "link title",
        title: "Show its keys and its effects",
      }),
      slots,
      filters.flatMap((text) => (text ? h("span", "slot dim", text) : [])),
      h("span", "onward", parent === null ? "output" : link(parent)),
      sends.map(({ to, value }) => h("span", "send", "send to ", link(to), ` ${decibels(value)}`)),
    );
  }

  /**
   * @param {Channel} channel
   * @param {string | null} parent
   * @param {Analysis} analysis
   * @param {Find} find
   */
  update(channel, parent, analysis, find) {
    if (channel.name !== this.#bus) {
      this.#spectrum.clear();
      api.resetLoudness(channel.name).catch(() => {});
    }
    this.#bus = channel.name;
    this.#arrange(channel, parent, find);
    channel.effects.forEach(({ reductionDb }, at) => {
      const reduction = this.#reductions[at];
      if (!reduction) return;
      setBar(reduction.meter, reductionDb / DEEPEST);
      say(reduction.amount, decibels(-reductionDb));
    });
    this.#spectrum.update(analysis, knobsOf(channel, find));
    [analysis.momentary, analysis.short, analysis.integrated].forEach((level, at) =>
      say(this.#loudness[at], decibels(level ?? -Infinity)),
    );
    say(this.#acting, channel.modifiers.map(modifierText).join(" · ") || "Nothing ducks it now.");
    this.#acting.classList.toggle("warn", channel.modifiers.length > 0);
  }
}
