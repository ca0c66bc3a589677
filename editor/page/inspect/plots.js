// A rule's plots: its curves, those of all its layers over each other, and the layers in time.

import { frequencyAxis, linearAxis } from "../ui/axis.js";
import { h } from "../ui/dom.js";
import { tidy } from "../ui/format.js";
import { Plot } from "../ui/plot.js";
import { DECIBELS, SECONDS, SEMITONES } from "./keys.js";

/** @import { Setting, Value } from "../protocol.js" */
/** @import { Curve, Point } from "../ui/plot.js" */
/** @import { Card } from "./rule.js" */

/** @type {Record<string, {first: [number, number], seen: number[], bounds: {min: number, max: number}}>} */
export const OUTPUTS = {
  volume_db: { first: [0, -12], seen: [-12, 0], bounds: DECIBELS },
  pitch_semitones: { first: [0, 5], seen: [-2, 2], bounds: SEMITONES },
  lowpass_hz: { first: [20_000, 1000], seen: [], bounds: { min: 20, max: 20_000 } },
  highpass_hz: { first: [20, 1000], seen: [], bounds: { min: 20, max: 20_000 } },
  fade: { first: [1, 0], seen: [0, 1], bounds: { min: 0, max: 1 } },
};

/** @type {Record<string, [number, number]>} What a new curve spans. */
export const INPUTS = { distance: [0, 100], speed: [0, 50], count: [1, 50], param: [0, 1] };

/** @param {string[]} key A send's curve is in decibels, as that of the volume. */
function outputOf(key) {
  const output = key[key[1] === "param" ? 3 : 2];
  return output === "send" ? "volume_db" : output;
}

/**
 * @param {string[]} key `by`, the input, and the output.
 * @returns {Point[]}
 */
export function firstCurve(key) {
  const [xs, ys] = [INPUTS[key[1]], OUTPUTS[outputOf(key)].first];
  return [0, 1].map((end) => [xs[end], ys[end]]);
}

/** @param {Setting} setting */
export function layerOf({ key }) {
  return key[0] === "layer" ? key[1] : undefined;
}

/** @param {Setting} setting Its key within its layer. */
export function innerKey({ key }) {
  return key[0] === "layer" ? key.slice(2) : key;
}

/** @param {Setting[]} settings */
export function layersIn(settings) {
  return [...new Set(settings.flatMap((setting) => layerOf(setting) ?? []))];
}

/** @type {(caption: string, plot: Plot, isLosing: boolean) => HTMLElement} */
const figure = (caption, plot, isLosing) =>
  h("figure", isLosing ? "loses" : "", h("figcaption", {}, caption), plot.element);

/** @param {Card} card */
export function curvePlots({ id, settings, save, isReadOnly, width }) {
  const layers = layersIn(settings);
  const all = settings.filter((each) => innerKey(each)[0] === "by" && Array.isArray(each.value));
  return [...new Set(all.map((each) => innerKey(each).join(".")))].flatMap((kind) => {
    const alike = all.filter((each) => innerKey(each).join(".") === kind);
    const [, input, ...rest] = innerKey(alike[0]);
    const output = rest.slice(input === "param" ? 1 : 0).join(".");
    /** @type {Curve[]} */
    const curves = alike.map((setting) => ({
      id: `${id} ${setting.key.join(".")} point`,
      name: layerOf(setting) ?? output,
      points: /** @type {Point[]} */ (setting.value),
      colour: layers.indexOf(layerOf(setting) ?? "") + 1,
      save: isReadOnly ? undefined : (points) => save([[setting.key, points]]),
    }));
    const points = curves.flatMap((curve) => curve.points);
    if (curves.some((curve) => !curve.points.length)) return [];
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    const isParam = input === "param";
    const least = isParam ? -1e12 : Math.min(0, ...xs);
    const x = linearAxis(isParam && Math.min(...xs) > 1 ? xs : [0, ...xs], {
      min: least,
      max: 1e12,
    });
    const { seen, bounds } = OUTPUTS[outputOf(innerKey(alike[0]))];
    const y = output.endsWith("_hz") ? frequencyAxis() : linearAxis([...seen, ...ys], bounds);
    const caption = `${output} by ${isParam ? rest[0] : input}`;
    const isLosing = alike.every((each) => each.loses);
    return figure(caption, new Plot(curves, x, y, width), isLosing);
  });
}

/** @type {(value: Value | undefined) => number} Of a random one, the low end. */
const lowOf = (value) => Number([value].flat()[0]) || 0;

/** @type {(value: Value | undefined, low: number) => Value} A random one keeps its width. */
const movedTo = (value, low) =>
  Array.isArray(value) ? value.map((end) => tidy(Number(end) - lowOf(value) + low)) : low;

/**
 * Each layer as a point at its `delay` and `volume_db`.
 * @param {Card} card
 */
export function layerPlot({ id, settings, inEffect, save, isReadOnly, width }) {
  /** @type {Curve[]} */
  const curves = layersIn(settings).map((name, index) => {
    const own = settings.filter((each) => layerOf(each) === name);
    const find = (/** @type {string} */ key) => own.find((each) => each.key[2] === key)?.value;
    const values = [find("delay") ?? inEffect("delay"), find("volume_db")];
    /** @type {Point} */
    let saved = [lowOf(values[0]), lowOf(values[1])];
    /** @param {Point[]} points */
    const move = ([point]) => {
      const changed = [0, 1].filter((axis) => point[axis] !== saved[axis]);
      const key = (/** @type {number} */ axis) => ["layer", name, axis ? "volume_db" : "delay"];
      if (changed.length) save(changed.map((at) => [key(at), movedTo(values[at], point[at])]));
      saved = point;
    };
    const look = { id: `${id} layer ${name}`, name, colour: index + 1, isOnset: true };
    return { ...look, points: [saved], save: isReadOnly ? undefined : move };
  });
  if (!curves.length) return undefined;
  const x = linearAxis([0, 0.5, ...curves.map(({ points }) => points[0][0])], SECONDS);
  const y = linearAxis([-12, 0, ...curves.map(({ points }) => points[0][1])], DECIBELS);
  const isLosing = settings.every((each) => !layerOf(each) || each.loses);
  return figure("layers: volume_db and delay", new Plot(curves, x, y, width), isLosing);
}
