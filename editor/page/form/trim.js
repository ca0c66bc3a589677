// A sound's waveform, on which the part that plays, its loop and its first beat are dragged.

import { auditioned, playSound, stopAudition } from "../state/audition.js";
import { soundsOf } from "../state/catalog.js";
import { isReadOnly } from "../state/connection.js";
import { fetchOutline, isFresh, lastOutline } from "../state/outlines.js";
import { shapeAt } from "../state/schema.js";
import { contentOf, isTable, textsOf, valueAt } from "../state/tables.js";
import { fill, h, whenSeen } from "../ui/dom.js";
import { fileName, seconds } from "../ui/format.js";
import { button, icon, iconButton, menu } from "../ui/widgets.js";
import { Region } from "./region.js";
import { Timeline } from "./timeline.js";

/** @import { Waveform } from "../protocol.js" */
/** @import { Card } from "./card.js" */

const POINTS = 16_384;
/** Seconds that are heard on either side of a loop's seam. */
const SEAM = 1.5;
const MOST_TAKES = 100;

/** @type {Map<string, {sound?: string, view?: [number, number]}>} By figure, what lasts through a redraw. */
const views = new Map();

/**
 * @param {Card} card
 * @param {string[]} block
 * @param {string} sound
 * @param {Waveform} outline
 * @param {{view?: [number, number]}} state
 */
function editor(card, block, sound, outline, state) {
  const own = valueAt(contentOf(card.settings), block);
  const takes = (/** @type {string} */ key) => Boolean(shapeAt(card.shape, [...block, key]));
  const region = new Region(isTable(own) ? own : {}, outline, takes);
  const save = () => {
    const pairs = region.takeChanges();
    if (!pairs.length) return;
    card.save([...block, pairs[0][0]], () => pairs.map(([key, value]) => [[...block, key], value]));
    const { sound: heard, excerpt } = auditioned.value;
    if (heard === sound && excerpt?.loopFrom !== undefined) hearSeam();
  };
  const hearSeam = () => {
    const [from, to] = region.loop ?? [region.start, region.end];
    playSound(sound, { from: Math.max(from, to - SEAM), to, loopFrom: from });
  };
  const id = `${card.id} ${block.join(".")}`;
  const timeline = new Timeline({ id, sound, outline, region, state, width: card.width, save });
  const addLoop = () => {
    region.addLoop();
    save();
  };
  /** @type {(name: string) => Record<string, string>} */
  const plain = (name) => ({ class: "bare", "data-focus": `${id} ${name}` });
  const tools = [
    button([icon("play"), "Part"], () => playSound(sound, { from: region.start, to: region.end }), {
      ...plain("part"),
      title: "Play the part that is lit, with no rule",
    }),
    button([icon("loop"), "Seam"], hearSeam, {
      ...plain("seam"),
      title: "Play across the point where it loops, and go on looping",
    }),
    iconButton("stop", "Stop (S)", stopAudition, plain("stop")),
    takes("loop_region") &&
      !region.has("loop_region") &&
      !isReadOnly() &&
      button([icon("plus"), "Loop"], addLoop, { ...plain("loop"), title: "Add a loop_region" }),
    iconButton("minus", "Zoom out", () => timeline.zoom(1 / 3), plain("out")),
    iconButton("plus", "Zoom in (Ctrl and the wheel)", () => timeline.zoom(3), plain("in")),
  ];
  return { tools, element: timeline.element };
}

/**
 * @param {Card} card
 * @param {string[]} block The table itself, or one of its layers.
 */
export function trimFigure(card, block) {
  const play = card.settings.find(({ key }) => `${key}` === `${[...block, "play"]}`);
  const sounds =
    play && !play.loses ? textsOf(play.value).flatMap(soundsOf).slice(0, MOST_TAKES) : [];
  const id = `${card.id} ${block.join(".")}`;
  if (!sounds.length) return undefined;
  const state = views.get(id) ?? {};
  views.set(id, state);
  const figure = h("div", {
    class: "trim",
    role: "group",
    "aria-label": `Waveform of ${block.at(-1) ?? card.header}`,
  });

  /** @param {string} sound */
  function show(sound) {
    if (sound !== state.sound) Object.assign(state, { sound, view: undefined });
    const outline = lastOutline(sound, POINTS);
    const made = typeof outline === "object" && editor(card, block, sound, outline, state);
    /** @type {[string, string][]} */
    const options = [...new Set(sounds)].map((each) => [each, fileName(each)]);
    const name =
      options.length > 1 &&
      menu(options, sound, choose, { "aria-label": "Variation", "data-focus": `${id} take` });
    const length = made && h("span", "dim", seconds(outline.seconds));
    const waiting = h(
      "div",
      "timeline vacant",
      typeof outline === "string" && h("span", "bad", outline),
    );
    fill(
      figure,
      made ? made.element : waiting,
      h("div", "tools", name, length, made && made.tools),
    );
  }
  /** @param {string} sound */
  async function choose(sound) {
    show(sound);
    if (isFresh(sound, POINTS)) return;
    await fetchOutline(sound, POINTS, () => figure.isConnected);
    if (state.sound === sound && !figure.querySelector("[data-busy]")) show(sound);
  }

  const first = sounds.find((sound) => sound === state.sound) ?? sounds[0];
  show(first);
  return isFresh(first, POINTS) ? figure : whenSeen(figure, () => choose(first));
}
