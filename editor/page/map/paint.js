// Draws the map's two layers: what stands still, and what moves.

import { roundUp } from "../ui/axis.js";
import { fileName } from "../ui/format.js";

/** @import { WorldMap } from "../protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {WorldMap["voices"][number] & {strength: number}} Mark A voice; it fades once it has ended. */
/** @typedef {Record<"grid" | "text" | "wall" | "zone" | "listener" | "paper", string>} Palette */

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

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {Pick<WorldMap, "listener" | "zones">} world
 * @param {Mark[]} marks
 * @param {Mark | undefined} pointed
 */
export function paintLive(canvas, camera, palette, { listener, zones }, marks, pointed) {
  const pen = begin(canvas, camera);
  /** @type {[number, number, number][]} */
  const labelled = [];
  /** @type {(text: string, left: number, top: number) => void} Left out where another stands. */
  const label = (text, left, top) => {
    const right = left + pen.measureText(text).width;
    if (labelled.some(([l, r, t]) => left < r && right > l && Math.abs(top - t) < 12)) return;
    labelled.push([left, right, top]);
    pen.save();
    Object.assign(pen, { strokeStyle: palette.paper, lineWidth: 3, lineJoin: "round" });
    pen.strokeText(text, left, top);
    pen.restore();
    pen.fillText(text, left, top);
  };

  pen.strokeStyle = pen.fillStyle = palette.zone;
  for (const { name, low, high } of zones) {
    const [left, top] = camera.toScreen(low[0], low[2]);
    const [right, bottom] = camera.toScreen(high[0], high[2]);
    pen.globalAlpha = 0.03;
    pen.fillRect(left, top, right - left, bottom - top);
    pen.globalAlpha = 1;
    pen.strokeRect(left + 2.5, top + 2.5, right - left - 5, bottom - top - 5);
    label(name, left + 8, top + 17);
  }

  /** @type {(mark: Mark, radius: number, alpha: number) => void} */
  const circle = ({ at, strength }, radius, alpha) => {
    pen.globalAlpha = alpha * strength;
    pen.beginPath();
    pen.arc(...camera.toScreen(at[0], at[2]), Math.min(radius, 1e6), 0, 2 * Math.PI);
  };
  for (const mark of marks) {
    pen.strokeStyle = pen.fillStyle = voiceColour(mark.occlusion);
    pen.lineWidth = mark === pointed ? 2 : 1;
    circle(mark, mark.max * camera.scale, mark === pointed ? 1 : 0.45);
    pen.stroke();
    circle(mark, mark.min * camera.scale, 0.9);
    pen.stroke();
    pen.globalAlpha *= 0.08;
    if (marks.length < 40) pen.fill();
    circle(mark, 3.5, 1);
    pen.fill();
  }
  pen.fillStyle = palette.wall;
  const strongest = marks.toSorted((a, b) => b.strength - a.strength).slice(0, 40);
  for (const mark of pointed ? [pointed, ...strongest] : strongest) {
    const [left, top] = camera.toScreen(mark.at[0], mark.at[2]);
    pen.globalAlpha = mark.strength;
    label(fileName(mark.sound), left + 9, top + 4);
  }

  if (!listener) return;
  pen.translate(...camera.toScreen(listener.at[0], listener.at[2]));
  pen.rotate(Math.atan2(listener.facing[2], listener.facing[0]));
  Object.assign(pen, { globalAlpha: 1, fillStyle: palette.listener, strokeStyle: palette.paper });
  const arrow = new Path2D("M10 0L-7 7L-3 0L-7-7z");
  pen.lineWidth = 3;
  pen.stroke(arrow);
  pen.fill(arrow);
}
