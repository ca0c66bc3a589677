// A table's plots: its curves, those of all its layers over each other, and the layers in time.

import { isReadOnly } from "../state/connection.js";
import { shapeAt } from "../state/schema.js";
import { valueAt } from "../state/tables.js";
import { frequencyAxis, linearAxis } from "../ui/axis.js";
import { h } from "../ui/dom.js";
import { tidy } from "../ui/format.js";
import { Plot } from "../ui/plot.js";
import { heightsOf, rangeOf } from "./hints.js";

/** @import { Setting, Value } from "../protocol.js" */
/** @import { Pairs } from "../state/tables.js" */
/** @import { Curve, Point } from "../ui/plot.js" */
/** @import { Card } from "./card.js" */

/** @type {Record<string, number[] | undefined>} By unit, what an axis always shows. */
const SEEN = { dB: [-12, 0], st: [-2, 2] };

/** @type {(setting: Setting) => string | undefined} */
const layerOf = ({ key }) => (key[0] === "layer" ? key[1] : undefined);

/** @type {(setting: Setting) => string[]} Its key within its layer. */
const innerKey = ({ key }) => (key[0] === "layer" ? key.slice(2) : key);

/** @type {(settings: Setting[]) => string[]} */
const layersIn = (settings) => [...new Set(settings.flatMap((setting) => layerOf(setting) ?? []))];

/** @type {(caption: string, plot: Plot, isLosing: boolean) => HTMLElement} */
const figure = (caption, plot, isLosing) =>
  h("figure", isLosing ? "loses" : "", h("figcaption", {}, caption), plot.element);

/** @param {Card} card */
export function curvePlots({ id, shape, settings, set, width }) {
  const layers = layersIn(settings);
  const heights = (/** @type {Setting} */ { key }) => heightsOf(shapeAt(shape, key) ?? {});
  const all = settings.filter(
    (each) => Array.isArray(each.value) && each.value.length && heights(each),
  );
  return [...new Set(all.map((each) => innerKey(each).join(".")))].map((kind) => {
    const alike = all.filter((each) => innerKey(each).join(".") === kind);
    const [, input, ...rest] = innerKey(alike[0]);
    const isParam = input === "param";
    const output = rest.slice(isParam ? 1 : 0).join(".");
    /** @type {Curve[]} */
    const curves = alike.map((setting) => ({
      id: `${id} ${setting.key.join(".")} point`,
      name: layerOf(setting) ?? output,
      points: /** @type {Point[]} */ (setting.value),
      colour: layers.indexOf(layerOf(setting) ?? "") + 1,
      save: isReadOnly() ? undefined : (points) => set(setting.key, points),
    }));
    const points = curves.flatMap((curve) => curve.points);
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    const bounds = { min: isParam ? -1e12 : Math.min(0, ...xs), max: 1e12 };
    const x = linearAxis(isParam && Math.min(...xs) > 1 ? xs : [0, ...xs], bounds);
    const range = rangeOf(heights(alike[0]) ?? {});
    const seen = SEEN[range.unit] ?? (range.max - range.min <= 2 ? [range.min, range.max] : []);
    const isInOctaves = range.unit === "Hz" && range.max > 1000;
    const y = isInOctaves ? frequencyAxis() : linearAxis([...seen, ...ys], range);
    const caption = `${output} by ${isParam ? rest[0] : input}`;
    return figure(
      caption,
      new Plot(curves, x, y, width),
      alike.every((each) => each.loses),
    );
  });
}

/** @type {(value: Value | null | undefined) => number} Of a random one, the low end. */
const lowOf = (value) => Number([value].flat()[0]) || 0;

/** @type {(value: Value | null | undefined, low: number) => Value} A random one keeps its width. */
const movedTo = (value, low) =>
  Array.isArray(value) ? value.map((end) => tidy(Number(end) - lowOf(value) + low)) : low;

/**
 * Each layer as a point at its `delay` and `volume_db`.
 * @param {Card} card
 */
export function layerPlot({ id, shape, settings, inEffect, save, width }) {
  const AXES = ["delay", "volume_db"];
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
      const key = (/** @type {number} */ axis) => ["layer", name, AXES[axis]];
      /** @type {(content: Value) => Pairs} */
      const make = (content) =>
        changed.map((at) => [key(at), movedTo(valueAt(content, key(at)) ?? values[at], point[at])]);
      if (changed.length) save(key(changed[0]), make);
      saved = point;
    };
    const look = { id: `${id} layer ${name}`, name, colour: index + 1, isOnset: true };
    return { ...look, points: [saved], save: isReadOnly() ? undefined : move };
  });
  if (!curves.length) return undefined;
  const [x, y] = [
    [0, 0.5],
    [-12, 0],
  ].map((seen, axis) => {
    let number = shapeAt(shape, [AXES[axis]]) ?? {};
    while (number.anyOf) [number] = number.anyOf;
    return linearAxis([...seen, ...curves.map(({ points }) => points[0][axis])], rangeOf(number));
  });
  const isLosing = settings.every((each) => !layerOf(each) || each.loses);
  return figure("layers: volume_db and delay", new Plot(curves, x, y, width), isLosing);
}
