// A sound's outline and length. The server decodes each, so only those in view are asked for.

import { api, Refusal } from "../api.js";
import { edition } from "../state/connection.js";
import { fill, h, set, svg } from "../ui/dom.js";
import { seconds } from "../ui/format.js";

/** @import { Waveform } from "../protocol.js" */

/** @type {Map<string, {edition: string, shape: Waveform | string}>} A text says why there is none. */
const known = new Map();
/** @type {Map<Element, string>} Elements in view that wait, with their sounds. */
const waiting = new Map();
let isFetching = false;

/**
 * @param {Element} element
 * @param {Waveform | string} shape
 */
function draw(element, shape) {
  if (typeof shape === "string") {
    set(fill(element, h("span", "bad", "does not play")), { title: shape });
    return;
  }
  const { peaks, rate, channels } = shape;
  const highest = Math.max(...peaks, 0.01);
  const heights = peaks.map((peak) => Math.max(peak / highest, 0.03).toFixed(2));
  const upper = heights.map((height, x) => `${x} -${height}`);
  const lower = heights.map((height, x) => `${x} ${height}`).reverse();
  const box = { viewBox: `0 -1 ${peaks.length - 1} 2`, preserveAspectRatio: "none" };
  const outline = svg("svg", box, svg("path", { d: `M${[...upper, ...lower].join("L")}z` }));
  fill(element, outline, h("span", "place", seconds(shape.seconds)));
  set(element, { title: `${rate / 1000} kHz, ${channels === 1 ? "mono" : "stereo"}` });
}

async function fetchWaiting() {
  if (isFetching) return;
  isFetching = true;
  for (const [element, sound] of waiting) {
    if (element.isConnected && known.get(sound)?.edition !== edition.value) {
      const asked = edition.value;
      const shape = await api
        .waveform(sound)
        .catch((error) => (error instanceof Refusal ? error.message : undefined));
      if (shape) known.set(sound, { edition: asked, shape });
    }
    const shape = known.get(sound)?.shape;
    if (shape) draw(element, shape);
    waiting.delete(element);
  }
  isFetching = false;
}

/** @type {WeakMap<Element, string>} */
const sounds = new WeakMap();
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) waiting.set(target, sounds.get(target) ?? "");
    if (isIntersecting || !target.isConnected) sight.unobserve(target);
  }
  fetchWaiting();
});

/** @param {string} sound As `play` names it. */
export function waveform(sound) {
  const element = h("span", "waveform");
  const last = known.get(sound);
  if (last) draw(element, last.shape);
  if (last?.edition !== edition.value) {
    sounds.set(element, sound);
    sight.observe(element);
  }
  return element;
}
