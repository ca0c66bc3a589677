// What makes a form nicer than its schema alone would. A key that is not named here works as well.

import { busNames, namesIn, registry } from "../state/catalog.js";
import { formsOf } from "../state/schema.js";
import { levelOf, nameOf, parseTags } from "../state/tables.js";

/** @import { Shape, Table, Value } from "../protocol.js" */
/** @import { Range } from "../ui/fields.js" */

/**
 * @typedef {object} Hint
 * @property {Value} [first] What it starts with.
 * @property {[number, number]} [slider] The part of its range that is of everyday use.
 * @property {string[]} [parts] The names of its numbers.
 */

/** @type {Record<string, Hint>} By a key's name; for one under `send`, by that. */
const KEYS = {
  length: { first: 1, slider: [0.01, 5] },
  loop_region: { first: [0, 1], parts: ["from", "to"] },
  fade_in: { first: 0.1 },
  fade_out: { first: 0.1 },
  fade: { first: 0.3 },
  lowpass_hz: { first: 4000 },
  highpass_hz: { first: 300 },
  bus: { first: "master" },
  parent: { first: "master" },
  distance: { first: [1, 100], parts: ["min", "max"] },
  doppler: { first: 1 },
  cone: { first: [90, 270, -12], parts: ["inner", "outer", "dB"] },
  occlusion: { first: false },
  lfe_db: { first: -12 },
  send: { first: -12 },
  limit: { first: 4, slider: [0, 32] },
  limit_per: { first: "emitter" },
  max_wait: { first: 5, slider: [0, 30] },
  cooldown: { first: 0.1 },
  priority: { first: 50 },
  shake: { first: 1 },
  every: { first: [2, 5], slider: [0.1, 30] },
  bpm: { first: 120, slider: [40, 240] },
  beats_per_bar: { first: 4, slider: [1, 12] },
  bars: { first: 4, slider: [1, 32] },
  crossfade: { first: 1, slider: [0, 8] },
  decay: { first: 1.5, slider: [0, 10] },
  wet_db: { first: -8 },
  blend: { first: 2, slider: [0, 10] },
  voices: { first: 256 },
  locale: { first: "en" },
  q: { slider: [0.1, 10] },
  ratio: { slider: [1, 20] },
  threshold_db: { slider: [-60, 0] },
  gain_db: { slider: [-24, 24] },
  makeup_db: { slider: [0, 24] },
  drive_db: { slider: [0, 40] },
  time: { first: 0.25 },
  beats: { first: 1, slider: [0, 4] },
};

/** @type {Record<string, {step: number, slider?: [number, number]}>} */
const UNITS = {
  dB: { step: 0.5, slider: [-36, 12] },
  st: { step: 0.1, slider: [-24, 24] },
  s: { step: 0.01, slider: [0, 3] },
  Hz: { step: 10, slider: [20, 20_000] },
  "°": { step: 5 },
  "×": { step: 0.1, slider: [0, 5] },
  bpm: { step: 1 },
  bars: { step: 1 },
  beats: { step: 0.25 },
};

/** What a new curve spans, and what it goes from and to: by its key, or else its unit. */
const CURVE_INPUTS = { distance: [0, 100], speed: [0, 50], count: [1, 50] };
const CURVE_OUTPUTS = {
  dB: [0, -12],
  st: [0, 5],
  Hz: [20_000, 1000],
  highpass_hz: [20, 1000],
  fade: [1, 0],
};

/** @type {<T>(table: Record<string, T>, name: string | undefined) => T | undefined} */
const lookUp = (table, name = "") => (Object.hasOwn(table, name) ? table[name] : undefined);

/** @param {string[]} key */
export function hintOf(key) {
  if (key.at(-2) === "set") return {};
  return lookUp(KEYS, key.at(-2) === "send" ? "send" : key.at(-1)) ?? {};
}

/**
 * @param {Shape} shape A number's.
 * @param {Hint} [hint]
 * @returns {Range & {unit: string, slider: [number, number] | undefined}}
 */
export function rangeOf(shape, hint) {
  const { minimum: min = -Infinity, maximum: max = Infinity, "x-unit": unit = "" } = shape;
  const [isWhole, span, usual] = [shape.type === "integer", max - min, lookUp(UNITS, unit)];
  const fitting = span <= 0.5 ? 0.001 : span <= 2 ? 0.01 : span <= 1000 || min < 0 ? 0.1 : 1;
  const step = isWhole ? 1 : usual && usual.step <= span / 40 ? usual.step : fitting;
  const wanted = hint?.slider ?? (unit === "Hz" && max < 1000 ? undefined : usual?.slider);
  const [low, high] = wanted ?? [min, max];
  /** @type {[number, number] | undefined} */
  const slider =
    wanted || (span > 0 && span <= 360) ? [Math.max(low, min), Math.min(high, max)] : undefined;
  return { min, max, step, isWhole, unit, slider };
}

/** @param {Shape} shape The shape of a curve's heights, if it is one. */
export function heightsOf(shape) {
  for (const { items } of formsOf(shape)) {
    if (items && !Array.isArray(items) && Array.isArray(items.items)) return items.items[1];
  }
  return undefined;
}

/**
 * The value that a form starts with. None for a text, which only its user knows.
 * @param {Shape} form
 * @param {string[]} key
 * @returns {Value | undefined}
 */
export function firstOfForm(form, key) {
  const heights = heightsOf(form);
  if (heights) {
    const { min, max, unit } = rangeOf(heights);
    const xs = lookUp(CURVE_INPUTS, key[key.indexOf("by") + 1]) ?? [0, 1];
    const ys = lookUp(CURVE_OUTPUTS, key.at(-1)) ?? lookUp(CURVE_OUTPUTS, unit) ?? [0, 1];
    return xs.map((x, end) => [x, Math.min(Math.max(ys[end], min), max)]);
  }
  const { first } = hintOf(key);
  if (Array.isArray(form.items)) {
    const isItsOwn = Array.isArray(first) && first.length === form.items.length;
    return isItsOwn ? first : form.items.map((item) => firstOfForm(item, []) ?? "");
  }
  if (form.enum) return form.enum[0];
  if (form.type === "boolean") return true;
  if (form.type === "object") return {};
  if (form.type !== "number" && form.type !== "integer") return undefined;
  const { min, max } = rangeOf(form);
  return Math.min(Math.max(Number(form.default ?? (min > 0 ? 1 : 0)), min), max);
}

/** @type {(shape: Shape, key: string[]) => Value | undefined} */
export const firstOf = (shape, key) =>
  (heightsOf(shape) ? undefined : hintOf(key).first) ?? firstOfForm(formsOf(shape)[0], key);

/**
 * The names that a key may hold, or have below it.
 * @param {string} name The key's.
 * @param {Table} table
 * @returns {string[] | undefined}
 */
export function namesFor(name, table) {
  const others = (/** @type {string[]} */ names, /** @type {string} */ section) =>
    names.filter((each) => table[0] !== section || each !== table[1]);
  if (["bus", "parent", "sidechain", "send", "duck"].includes(name)) {
    // The game has a new bus a moment after the files.
    return others([...new Set([...busNames.value, ...namesIn("bus")])], "bus");
  }
  if (name === "between") {
    const zones = namesIn("zone").map((zone) => ["zone", zone]);
    return zones.filter((zone) => levelOf(zone) === levelOf(table)).map(nameOf);
  }
  if (name === "when") {
    const known = [...namesIn("music").flatMap(parseTags), ...Object.keys(registry.value.weights)];
    return [...new Set(known)].filter((tag) => tag !== "DEFAULT");
  }
  const section = lookUp({ effects: "effect", param: "param", from: "music" }, name);
  return section ? others(namesIn(section), section) : undefined;
}
