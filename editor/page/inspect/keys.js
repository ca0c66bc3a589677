// The keys of a rule: the control that each gets, and the value that it starts with.

import { api } from "../api.js";
import { run } from "../state/connection.js";

/** @import { Value } from "../protocol.js" */
/** @import { Range } from "../ui/fields.js" */

/**
 * @typedef {object} Key
 * @property {"number" | "numbers" | "switch" | "choice" | "bus" | "sounds" | "text" | "table"} control
 * @property {Value} first
 * @property {string} [unit]
 * @property {Range} [range] With it, a `choice` also takes a number of its `unit`.
 * @property {[number, number]} [slider] The part of the range that is of everyday use.
 * @property {[name: string, range: Range][]} [parts] Of `numbers`.
 * @property {string} [word] What `numbers` takes in place of them.
 * @property {string[]} [options]
 * @property {boolean} [isRandom] It takes `[low, high]`.
 * @property {boolean} [clears] It takes `false`.
 */

export const DECIBELS = { min: -200, max: 60, step: 0.5 };
export const SEMITONES = { min: -48, max: 48, step: 0.1 };
export const SECONDS = { min: 0, max: 86_400, step: 0.01 };
const DEGREES = { min: 0, max: 360, step: 5 };
const DISTANCE = { min: 0, max: 1e12, step: 1 };
const FACTOR = { min: 0, max: 1000, step: 0.1 };

/** @type {(first: number, range: Range, unit: string, slider?: [number, number]) => Key} */
const number = (first, range, unit, slider) => ({ control: "number", first, range, unit, slider });
/** @type {(first: number, most: number) => Key} */
const time = (first, most) => ({ ...number(first, SECONDS, "s", [0, most]), clears: true });
/** @type {(...options: string[]) => Key} */
const choice = (...options) => ({ control: "choice", first: options[0], options });
/** @type {(first: number[], parts: Record<string, Range>, unit?: string) => Key} */
const numbers = (first, parts, unit) => ({
  control: "numbers",
  first,
  parts: Object.entries(parts),
  unit,
});

/** @type {Record<string, Record<string, Key>>} By the heading under which they are offered. */
export const GROUPS = {
  Source: {
    play: { control: "sounds", first: "builtin:click" },
    pick: choice("shuffle", "random", "sequence"),
    offset: number(0, SECONDS, "s", [0, 2]),
    length: number(1, SECONDS, "s", [0.01, 5]),
    loop_region: { ...numbers([0, 1], { from: SECONDS, to: SECONDS }, "s"), word: "file" },
    play_on_stop: { control: "sounds", first: "builtin:click" },
    stream: { control: "switch", first: true },
  },
  Voice: {
    volume_db: { ...number(0, DECIBELS, "dB", [-36, 12]), isRandom: true },
    pitch_semitones: { ...number(0, SEMITONES, "st", [-24, 24]), isRandom: true },
    delay: { ...time(0, 2), isRandom: true },
    loop: { control: "switch", first: true },
    fade_in: time(0.1, 3),
    fade_out: time(0.1, 3),
    lowpass_hz: {
      ...number(4000, { min: 10, max: 96_000, step: 50 }, "Hz", [50, 20_000]),
      clears: true,
    },
    highpass_hz: {
      ...number(300, { min: 10, max: 96_000, step: 10 }, "Hz", [10, 5000]),
      clears: true,
    },
    pan: { ...number(0, { min: -1, max: 1, step: 0.05 }, "", [-1, 1]), isRandom: true },
    bus: { control: "bus", first: "master" },
  },
  Space: {
    distance: numbers([1, 100], { min: DISTANCE, max: DISTANCE }),
    falloff: choice("natural", "linear", "quadratic"),
    spread: number(0, DEGREES, "°", [0, 360]),
    doppler: { ...number(1, FACTOR, "×", [0, 5]), clears: true },
    cone: {
      ...numbers([90, 270, -12], { inner: DEGREES, outer: DEGREES, dB: DECIBELS }),
      clears: true,
    },
    global: { control: "switch", first: true },
    occlusion: { control: "switch", first: false },
    reverb_db: { ...number(0, DECIBELS, "dB", [-36, 12]), clears: true },
    lfe_db: { ...number(-12, DECIBELS, "dB", [-36, 12]), clears: true },
    send: { ...number(-12, DECIBELS, "dB", [-36, 12]), clears: true },
  },
  "Whole sound": {
    limit: {
      ...number(4, { min: 0, max: 1e6, step: 1, isWhole: true }, "", [0, 32]),
      clears: true,
    },
    limit_per: choice("emitter", "rule"),
    steal: choice("oldest", "quietest", "none", "wait"),
    max_wait: number(5, SECONDS, "s", [0, 30]),
    cooldown: time(0.1, 3),
    priority: number(50, { min: 0, max: 100, step: 1, isWhole: true }, "", [0, 100]),
    quantize: {
      ...choice("beat", "bar", "end"),
      range: { min: 0.01, max: 10_000, step: 0.25 },
      unit: "beats",
      clears: true,
    },
    shake: { ...number(1, FACTOR, "×", [0, 5]), clears: true },
    subtitle: { control: "text", first: "", clears: true },
    data: { control: "table", first: {}, clears: true },
  },
};

/** @type {Record<string, Key | undefined>} */
export const KEYS = Object.assign({}, ...Object.values(GROUPS));

/** The keys that add up over all rules. */
export const SUMS = ["volume_db", "pitch_semitones"];

/** @typedef {Record<string, {description?: string} | undefined>} Properties */
/** @type {Properties} */
let schema = {};
run.watch(() =>
  api.schema().then(
    (whole) => {
      const { properties } =
        /** @type {{properties: {on: {additionalProperties: {properties: Properties}}}}} */ (whole);
      schema = properties.on.additionalProperties.properties;
    },
    () => {},
  ),
);

/**
 * What the key does, in the words of the catalog's schema.
 * @param {string} name
 */
export function meaning(name) {
  return schema[name]?.description;
}
