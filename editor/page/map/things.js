// A level's speakers, zones and portals, as its file has them: finding one, moving it, and saving that.

import { edit } from "../state/edits.js";
import { contentOf, headerOf, idOf, isInLevel, nameOf } from "../state/tables.js";
import { tidy } from "../ui/format.js";

/** @import { Point, Tables } from "../protocol.js" */
/** @import { Seen } from "../state/edits.js" */
/** @import { Camera, Place } from "./camera.js" */

/**
 * @typedef {object} Thing
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {Seen} [seen] None for one that is not from a file of the catalog.
 * @property {Point[]} points Its place, or a zone's two corners as they are written.
 */

/**
 * What a drag has taken hold of: of each of a thing's points, the x and the z.
 * @typedef {{thing: Thing, moves: boolean[][], cursor: string}} Grip
 */

/** Pixels from a thing within which it is taken. */
const [REACH, EDGE] = [9, 6];
/** The part of a zone's upper left corner that has its name, in pixels. */
const LABEL = [70, 24];

/**
 * @param {Tables} answer
 * @returns {Thing[]}
 */
export function thingsIn({ tables, revision }) {
  return tables.flatMap((written) => {
    if (!written || !isInLevel(written.table)) return [];
    const { table, settings } = written;
    const { at, box } = contentOf(settings);
    const points = /** @type {Point[] | undefined} */ (box ?? (at && [at]));
    return points
      ? {
          id: idOf(table),
          kind: table[0],
          name: nameOf(table),
          seen: { table, settings, revision },
          points,
        }
      : [];
  });
}

/**
 * @param {Thing} thing
 * @param {Camera} camera
 * @param {Place} pointer In pixels.
 * @param {boolean} isSelected A selected zone is taken anywhere inside, too.
 * @returns {Grip | undefined}
 */
function gripOn(thing, camera, pointer, isSelected) {
  const corners = thing.points.map(([x, , z]) => camera.toScreen(x, z));
  const whole = { thing, moves: corners.map(() => [true, true]), cursor: "move" };
  if (corners.length === 1) {
    return Math.hypot(corners[0][0] - pointer[0], corners[0][1] - pointer[1]) <= REACH
      ? whole
      : undefined;
  }
  const [low, high] = [Math.min, Math.max].map((end) =>
    [0, 1].map((axis) => end(corners[0][axis], corners[1][axis])),
  );
  const isWithin = (/** @type {number} */ margin) =>
    pointer.every((at, axis) => at >= low[axis] - margin && at <= high[axis] + margin);
  if (!isWithin(isSelected ? EDGE : 0)) return undefined;
  const nearer = pointer.map((at, axis) =>
    Number(Math.abs(corners[1][axis] - at) < Math.abs(corners[0][axis] - at)),
  );
  const moves = corners.map((corner, index) =>
    pointer.map((at, axis) => nearer[axis] === index && Math.abs(corner[axis] - at) <= EDGE),
  );
  const [isX, isZ] = [0, 1].map((axis) => moves[0][axis] || moves[1][axis]);
  if (!isX && !isZ)
    return isSelected || pointer.every((at, axis) => at <= low[axis] + LABEL[axis])
      ? whole
      : undefined;
  const falls = pointer[0] < (low[0] + high[0]) / 2 === pointer[1] < (low[1] + high[1]) / 2;
  return {
    thing,
    moves,
    cursor: `${isX && isZ ? (falls ? "nwse" : "nesw") : isX ? "ew" : "ns"}-resize`,
  };
}

/**
 * Points come before zones, and the selected one before the rest.
 * @param {Thing[]} things
 * @param {Camera} camera
 * @param {Place} pointer
 * @param {string} selected
 */
export function gripAt(things, camera, pointer, selected) {
  const grips = things.flatMap(
    (thing) => (thing.seen && gripOn(thing, camera, pointer, thing.id === selected)) || [],
  );
  /** @param {Grip} grip */
  const rank = ({ thing, cursor }) =>
    4 * thing.points.length + 2 * +(cursor === "move") + +(thing.id !== selected);
  return grips.sort((a, b) => rank(a) - rank(b)).at(0);
}

/**
 * @param {Point[]} points
 * @param {Grip["moves"]} moves
 * @param {Place} by In the game's units.
 * @param {number} grain What a moved number is rounded to. A zone that moves as a whole keeps its size.
 * @returns {Point[]}
 */
export function moved(points, moves, by, grain) {
  const shifts = [0, 1].map((axis) => {
    const from = points[moves.findIndex((own) => own[axis])]?.[2 * axis] ?? 0;
    return by[axis] ? Math.round((from + by[axis]) / grain) * grain - from : 0;
  });
  /** @type {(value: number, index: number, axis: number) => number} */
  const shift = (value, index, axis) =>
    moves[index][axis] && shifts[axis] ? tidy(Number((value + shifts[axis]).toFixed(9))) : value;
  return points.map(([x, y, z], index) => [shift(x, index, 0), y, shift(z, index, 1)]);
}

/**
 * @param {Thing} thing
 * @param {string} [gesture]
 */
export async function saveThing({ seen, points }, gesture) {
  if (!seen) return false;
  const [key, value] = points.length > 1 ? ["box", points] : ["at", points[0]];
  return edit(seen, `move ${headerOf(seen.table)}`, [[[key], value]], {
    gesture,
    isPassing: Boolean(gesture),
  });
}
