// A sound's outline, drawn once it is in view.

import { playSound } from "../state/audition.js";
import { fetchOutline, isFresh, lastOutline } from "../state/outlines.js";
import { fill, h, set, svg, whenSeen } from "../ui/dom.js";
import { seconds } from "../ui/format.js";
import { iconButton } from "../ui/widgets.js";

/** @import { Outline } from "../state/outlines.js" */

const POINTS = 120;

/**
 * A picture that stretches to its box.
 * @param {number[]} peaks
 * @param {number} [highest] The peak that fills its height.
 */
export function outlinePicture(peaks, highest = Math.max(...peaks, 0.01)) {
  const heights = peaks.map((peak) => Math.max(peak / highest, 0.02).toFixed(2));
  const upper = heights.map((height, x) => `${x} -${height}H${x + 1}`);
  const lower = heights.map((height, x) => `${x + 1} ${height}H${x}`).reverse();
  const box = { class: "outline", viewBox: `0 -1 ${peaks.length} 2`, preserveAspectRatio: "none" };
  return svg("svg", box, svg("path", { d: `M${[...upper, ...lower].join("L")}z` }));
}

/** @type {(element: Element, outline: Outline | undefined) => void} */
function draw(element, outline) {
  if (typeof outline === "string") {
    set(fill(element, h("span", "bad", "does not play")), { title: outline });
  } else if (outline) {
    const { peaks, rate, channels } = outline;
    fill(element, outlinePicture(peaks), h("span", "place", seconds(outline.seconds)));
    set(element, { title: `${rate / 1000} kHz, ${channels === 1 ? "mono" : "stereo"}` });
  }
}

/** @param {string} sound As `play` names it. With its length. */
export function waveform(sound) {
  const element = h("span", "waveform");
  draw(element, lastOutline(sound, POINTS));
  if (isFresh(sound, POINTS)) return element;
  return whenSeen(element, async () =>
    draw(element, await fetchOutline(sound, POINTS, () => element.isConnected)),
  );
}

/** @param {string} sound Its name and its outline, with a button that plays it. */
export function soundRow(sound) {
  const play = iconButton("play", `Play ${sound}`, () => playSound(sound), { "data-focus": sound });
  return h(
    "div",
    "heard",
    play,
    h("span", { class: "sound", title: sound }, sound),
    waveform(sound),
  );
}
