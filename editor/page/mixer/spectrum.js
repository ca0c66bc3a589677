// A bus's filters as one curve, over the spectrum of what leaves it. Each filter has a point to drag.

import { edit, newGesture } from "../state/edits.js";
import { frequencyAxis } from "../ui/axis.js";
import { drag, fill, h, on, say, set, svg } from "../ui/dom.js";
import { hertz, tidy } from "../ui/format.js";

/** @import { Analysis } from "../protocol.js" */
/** @import { Seen } from "../state/edits.js" */
/** @import { Pairs } from "../state/tables.js" */

/**
 * @typedef {object} Knob
 * @property {string} name
 * @property {Seen} seen Its table.
 * @property {string} key That of its frequency.
 * @property {number} hz
 * @property {number} [gain] Its `gain_db`, if it has one.
 */

/** Decibels: the curve's top and bottom, and the spectrum's. */
const [CURVE, SPECTRUM] = [
  [18, -36],
  [0, -108],
];
/** Decibels by which the spectrum may fall in a second, so that it can be read. */
const FALL = 45;
const AXIS = frequencyAxis();

/** @type {(level: number, ends: number[]) => number} In percent from the top. */
const depth = (level, [top, bottom]) =>
  Math.min(Math.max((100 * (top - level)) / (top - bottom), -2), 102);

/** @type {(levels: number[], ends: number[]) => string} */
const line = (levels, ends) =>
  levels
    .map(
      (level, at) =>
        `${((100 * at) / (levels.length - 1)).toFixed(2)} ${depth(level, ends).toFixed(1)}`,
    )
    .join("L");

/** @type {(text: string, kind: string, style: Record<string, string>) => HTMLElement} */
function placed(text, kind, style) {
  const element = h("span", kind, text);
  Object.assign(element.style, style);
  return element;
}

export class Spectrum {
  #area = svg("path", "area");
  #curve = svg("path", "curve");
  #points = h("div");
  #readout = h("span", "readout");
  /** @type {number[]} */
  #levels = [];
  #drawnAt = 0;
  /** @type {Knob[]} */
  #knobs = [];
  /** Until then, its user and not the engine says where the points are. */
  #heldUntil = 0;

  constructor() {
    const columns = [50, 100, 200, 500, 1000, 2000, 5000, 10_000].map((hz) =>
      placed(hertz(hz), "column", { left: `${100 * AXIS.share(hz)}%` }),
    );
    const rows = [12, 0, -12, -24].flatMap((gain) => {
      const top = `${depth(gain, CURVE)}%`;
      const level = SPECTRUM[0] + ((SPECTRUM[1] - SPECTRUM[0]) * depth(gain, CURVE)) / 100;
      return [
        placed(`${gain > 0 ? "+" : ""}${gain}`, "level", { top }),
        placed(`${Math.round(level)}`, "level right", { top }),
      ];
    });
    const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
    const title =
      "The filters’ gain is on the left, in dB, and the spectrum’s level on the right, in dBFS";
    const picture = svg("svg", box, this.#area, this.#curve);
    this.element = h(
      "div",
      { class: "spectrum", title },
      columns,
      rows,
      picture,
      this.#points,
      this.#readout,
    );
  }

  clear() {
    this.#levels = [];
  }

  /**
   * @param {Analysis} analysis
   * @param {Knob[]} knobs
   */
  update({ spectrum, curve }, knobs) {
    const now = performance.now();
    const fallen = (FALL * (now - this.#drawnAt)) / 1000;
    this.#drawnAt = now;
    this.#levels = spectrum.map((level, at) =>
      Math.max(level, (this.#levels[at] ?? -Infinity) - fallen),
    );
    set(this.#area, { d: `M0 102L${line(this.#levels, SPECTRUM)}L100 102z` });
    set(this.#curve, { d: `M${line(curve, CURVE)}` });
    if (now < this.#heldUntil) return;
    const names = (/** @type {Knob[]} */ all) => JSON.stringify(all.map(({ name }) => name));
    if (names(knobs) !== names(this.#knobs))
      fill(
        this.#points,
        knobs.map((knob, at) => this.#point(knob.name, at)),
      );
    this.#knobs = knobs;
    this.#place();
  }

  #place() {
    this.#knobs.forEach(({ hz, gain }, at) => {
      const point = /** @type {HTMLElement} */ (this.#points.children[at]);
      Object.assign(point.style, {
        left: `${100 * AXIS.share(hz)}%`,
        top: `${depth(gain ?? 0, CURVE)}%`,
      });
      set(point, {
        "aria-valuetext": `${hertz(hz)}Hz${gain === undefined ? "" : `, ${tidy(gain)} dB`}`,
      });
    });
  }

  /**
   * @param {string} name
   * @param {number} at
   */
  #point(name, at) {
    const attributes = { class: `knob colour-${(at + 1) % 6}`, role: "slider", tabindex: 0 };
    const point = h("div", { ...attributes, "aria-label": name }, h("span", {}, name));
    let gesture = "";
    /** @type {(hz: number | undefined, gain: number | undefined, hold: number) => void} Only what is given is saved. */
    const move = (hz, gain, hold) => {
      const knob = this.#knobs[at];
      /** @type {Pairs} */
      const pairs = [];
      if (hz !== undefined) pairs.push([[knob.key], (knob.hz = hz)]);
      if (gain !== undefined && knob.gain !== undefined) {
        const [low, high] = [Math.min(CURVE[1], knob.gain), Math.max(CURVE[0], knob.gain)];
        knob.gain = Math.min(Math.max(Math.round(2 * gain) / 2, low), high);
        pairs.push([["gain_db"], knob.gain]);
      }
      // A later move may not have the same keys, so only a drag's may be passed over.
      const isPassing = hold === Infinity;
      edit(knob.seen, `move ${name}`, pairs, { gesture, isPassing });
      this.#heldUntil = performance.now() + hold;
      this.#place();
      say(this.#readout, `${name}: ${point.ariaValueText}`);
    };
    return on(point, {
      focus: () => (gesture = newGesture()),
      blur: () => say(this.#readout, ""),
      pointerdown: (down) => {
        const [box, { hz, gain = 0 }] = [this.element.getBoundingClientRect(), this.#knobs[at]];
        let [isAcross, isUp] = [false, false];
        gesture = newGesture();
        /** @param {PointerEvent} event */
        const follow = ({ clientX, clientY }) => {
          const [right, below] = [clientX - down.clientX, clientY - down.clientY];
          [isAcross, isUp] = [isAcross || Math.abs(right) > 2, isUp || Math.abs(below) > 2];
          const moved = isAcross ? AXIS.value(AXIS.share(hz) + right / box.width) : undefined;
          if (isAcross || isUp)
            move(
              moved,
              isUp ? gain - ((CURVE[0] - CURVE[1]) * below) / box.height : undefined,
              Infinity,
            );
        };
        drag(point, down, follow, () => (this.#heldUntil = performance.now() + 600));
      },
      keydown: (event) => {
        const [across, up] = [
          { ArrowLeft: -1, ArrowRight: 1 }[event.key],
          { ArrowDown: -1, ArrowUp: 1 }[event.key],
        ];
        if (!across && !up) return;
        event.preventDefault();
        const { hz, gain = 0 } = this.#knobs[at];
        move(across && AXIS.nudge(hz, across), up && gain + up / 2, 600);
      },
    });
  }
}
