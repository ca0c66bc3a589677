// Draws the map's two layers: what stands still, and what moves.

import { roundUp } from "../ui/axis.js";
import { fileName } from "../ui/format.js";

/** @import { Point } from "../protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Thing } from "./things.js" */
/** @import { Mark, World } from "./world.js" */
/** @typedef {Record<(typeof PALETTE)[number], string>} Palette */

/** The colours, as the style sheet's swatches name them. */
export const PALETTE = /** @type {const} */ ([
  "grid",
  "text",
  "wall",
  "zone",
  "portal",
  "blocked",
  "listener",
  "paper",
]);

const FONT = "11px system-ui, sans-serif";

/** @param {number} occlusion From 0, which is green, to 1, which is red. */
const voiceColour = (occlusion) => `hsl(${135 * (1 - occlusion)} 68% 46%)`;

/**
 * Sizes a canvas for the screen, and clears it.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 */
function begin(canvas, camera) {
  const [width, height] = [camera.width, camera.height].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = FONT;
  return pen;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {number[]} triangles As in a `Geometry`.
 */
export function paintGround(canvas, camera, palette, triangles) {
  const pen = begin(canvas, camera);
  const step = roundUp(70 / camera.scale);
  const [west, north] = camera.toWorld(0, 0).map((edge) => Math.ceil(edge / step));
  const number = (/** @type {number} */ steps) => `${Number((steps * step).toPrecision(8))}`;
  for (let line = 0; line * step * camera.scale < Math.max(camera.width, camera.height); line++) {
    const [left, top] = camera.toScreen((west + line) * step, (north + line) * step);
    pen.fillStyle = palette.grid;
    pen.fillRect(Math.round(left), 0, 1, camera.height);
    pen.fillRect(0, Math.round(top), camera.width, 1);
    pen.fillStyle = palette.text;
    if (left > 40) pen.fillText(number(west + line), left + 4, camera.height - 5);
    if (top < camera.height - 20) pen.fillText(number(north + line), 4, top - 4);
  }

  pen.strokeStyle = pen.fillStyle = palette.wall;
  pen.lineJoin = "round";
  pen.lineWidth = 2;
  for (let at = 0; at < triangles.length; at += 7) {
    const [a, b, c] = [0, 2, 4].map((n) =>
      camera.toScreen(triangles[at + n], triangles[at + n + 1]),
    );
    const area = Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
    const longest = Math.max(...[b, c].map(([x, y]) => Math.hypot(x - a[0], y - a[1])));
    const isWall = area < longest / 2;
    pen.globalAlpha = isWall ? 0.12 + 0.7 * triangles[at + 6] : 0.05;
    pen.beginPath();
    for (const corner of [a, b, c]) pen.lineTo(...corner);
    pen.closePath();
    if (isWall) pen.stroke();
    else pen.fill();
  }
}

/** The live layer's pen, with what it needs to draw in the game's own space. */
class Painter {
  /** @type {[number, number, number][]} */
  #labelled = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Palette} palette
   */
  constructor(canvas, camera, palette) {
    this.pen = begin(canvas, camera);
    this.camera = camera;
    this.palette = palette;
  }

  /** @param {Point} point */
  place([x, , z]) {
    return this.camera.toScreen(x, z);
  }

  /** @type {(colour: string, width?: number, alpha?: number) => void} */
  ink(colour, lineWidth = 1, globalAlpha = 1) {
    Object.assign(this.pen, { strokeStyle: colour, fillStyle: colour, lineWidth, globalAlpha });
  }

  /** @type {(text: string, left: number, top: number) => void} Left out where another stands. */
  label(text, left, top) {
    const { pen, camera } = this;
    if (left > camera.width || top < 0 || top > camera.height + 12 || this.#labelled.length > 200)
      return;
    const right = left + pen.measureText(text).width;
    if (
      right < 0 ||
      this.#labelled.some(([l, r, t]) => left < r && right > l && Math.abs(top - t) < 12)
    )
      return;
    this.#labelled.push([left, right, top]);
    pen.save();
    Object.assign(pen, { strokeStyle: this.palette.paper, lineWidth: 3, lineJoin: "round" });
    pen.strokeText(text, left, top);
    pen.restore();
    pen.fillText(text, left, top);
  }

  /** @type {(points: Point[], dashes?: number[]) => void} */
  line(points, dashes = []) {
    const { pen } = this;
    pen.beginPath();
    for (const point of points) pen.lineTo(...this.place(point));
    pen.lineJoin = pen.lineCap = "round";
    pen.setLineDash(dashes);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** @type {(zone: Thing, isSelected: boolean) => void} */
  zone({ name, points }, isSelected) {
    const [a, b] = points.map((point) => this.place(point));
    const [left, top] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
    const [width, height] = [Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])];
    this.ink(this.palette.zone, 1, isSelected ? 0.1 : 0.03);
    this.pen.fillRect(left, top, width, height);
    this.ink(this.palette.zone, isSelected ? 2 : 1);
    this.pen.strokeRect(left + 2.5, top + 2.5, width - 5, height - 5);
    for (const corner of isSelected ? [0, 1, 2, 3] : []) {
      this.pen.fillRect(
        left + (corner % 2) * (width - 7),
        top + (corner >> 1) * (height - 7),
        7,
        7,
      );
    }
    this.label(name, left + 10, top + 18);
  }

  /**
   * A speaker is a square, and a portal a diamond that is filled as far as it is closed.
   * @param {Thing} thing
   * @param {boolean} isSelected
   * @param {number} closed
   */
  marker({ kind, name, points }, isSelected, closed) {
    const { pen, palette } = this;
    const [[left, top], size] = [this.place(points[0]), isSelected ? 7 : 6];
    const colour = isSelected
      ? palette.listener
      : kind === "portal"
        ? palette.portal
        : palette.wall;
    const outline = new Path2D(
      kind === "portal"
        ? `M${left} ${top - size - 1}l${size + 1} ${size + 1}l${-size - 1} ${size + 1}l${-size - 1} ${-size - 1}z`
        : `M${left - size} ${top - size}h${2 * size}v${2 * size}h${-2 * size}z`,
    );
    if (kind === "portal") {
      this.ink(palette.paper);
      pen.fill(outline);
      this.ink(colour, 1, closed);
      pen.fill(outline);
    }
    this.ink(colour, isSelected ? 2 : 1.5);
    pen.stroke(outline);
    this.label(name, left + 11, top + 4);
  }

  /** @type {(mark: Mark, isTraced: boolean, isFilled: boolean) => void} */
  voice({ at, min, max, occlusion, strength, way }, isTraced, isFilled) {
    const { pen, camera } = this;
    /** @type {(radius: number, alpha: number) => void} */
    const circle = (radius, alpha) => {
      this.ink(voiceColour(occlusion), isTraced ? 2 : 1, alpha * strength);
      pen.beginPath();
      pen.arc(...this.place(at), Math.min(radius, 1e6), 0, 2 * Math.PI);
    };
    circle(max * camera.scale, isTraced ? 1 : 0.3);
    pen.stroke();
    circle(min * camera.scale, isTraced ? 1 : 0.7);
    pen.stroke();
    pen.globalAlpha *= 0.08;
    if (isFilled) pen.fill();
    circle(3.5, 1);
    pen.fill();
    this.ink(this.palette.portal, 1, 0.45 * strength);
    if (way) this.line(way);
  }

  /** @type {(from: Point, live: NonNullable<World["live"]>) => void} */
  sightline(from, { listener, sightline }) {
    if (!listener || !sightline) return;
    const { walls, way } = sightline;
    this.ink(walls.length ? this.palette.blocked : voiceColour(0), 1.5);
    this.line([from, listener.at], walls.length ? [4, 5] : []);
    this.ink(this.palette.portal, 2.5);
    if (way && walls.length) this.line(way);
    for (const { name, at, corners } of walls) {
      this.ink(this.palette.blocked, 4);
      this.line([...corners, corners[0]]);
      const [left, top] = this.place(at);
      this.label(name, left + 8, top - 8);
    }
  }

  /** @param {{at: Point, facing: Point}} listener */
  listener({ at, facing }) {
    const { pen, palette } = this;
    pen.save();
    pen.translate(...this.place(at));
    pen.rotate(Math.atan2(facing[2], facing[0]));
    Object.assign(pen, {
      globalAlpha: 1,
      fillStyle: palette.listener,
      strokeStyle: palette.paper,
      lineWidth: 3,
    });
    const arrow = new Path2D("M10 0L-7 7L-3 0L-7-7z");
    pen.stroke(arrow);
    pen.fill(arrow);
    pen.restore();
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {World} world
 * @param {{traced?: {at: Point, mark?: Mark}, selected: string}} focus
 */
export function paintLive(canvas, camera, palette, world, { traced, selected }) {
  const painter = new Painter(canvas, camera, palette);
  const [{ things, live }, marks] = [world, [...world.marks.values()]];
  for (const thing of things)
    if (thing.points.length > 1) painter.zone(thing, thing.id === selected);
  for (const mark of marks) painter.voice(mark, mark === traced?.mark, marks.length < 40);
  if (traced && live) painter.sightline(traced.at, live);
  const closed = new Map(live?.portals.map(({ name, occlusion }) => [name, occlusion]));
  for (const thing of things) {
    if (thing.points.length === 1)
      painter.marker(thing, thing.id === selected, closed.get(thing.name) ?? 0);
  }
  const strongest = marks.toSorted((a, b) => b.strength - a.strength).slice(0, 40);
  for (const mark of traced?.mark ? [traced.mark, ...strongest] : strongest) {
    const [left, top] = painter.place(mark.at);
    painter.ink(palette.wall, 1, mark.strength);
    painter.label(fileName(mark.sound), left + 11, top + 4);
  }
  live?.listeners.forEach((listener) => painter.listener(listener));
}
