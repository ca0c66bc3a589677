// Draws a waveform with its marks, zooms and pans it, and follows the pointer and the keys on them.

import { auditioned } from "../state/audition.js";
import { isReadOnly } from "../state/connection.js";
import { roundUp } from "../ui/axis.js";
import { drag, fill, h, on, say, set } from "../ui/dom.js";
import { SETTLE } from "../ui/fields.js";
import { tidy } from "../ui/format.js";
import { setBusy } from "../ui/redraw.js";
import { outlinePicture } from "./waveform.js";

/** @import { Waveform } from "../protocol.js" */
/** @import { Mark, Region } from "./region.js" */

/**
 * @typedef {object} Parts
 * @property {string} id
 * @property {string} sound
 * @property {Waveform} outline
 * @property {Region} region
 * @property {{view?: [number, number]}} state The seconds that are in view.
 * @property {number} width About, in pixels.
 * @property {() => void} save
 */

/** The fewest peaks that fill the view. */
const CLOSEST = 48;

/** @type {Set<Timeline>} */
const shown = new Set();
auditioned.watch(() => shown.forEach((each) => each.followAudition()));

export class Timeline {
  #picture = h("div", "picture");
  #shades = [h("div", "shade"), h("div", "shade"), h("div", "looped")];
  #head = h("div", { class: "playhead", hidden: true });
  #readout = h("span", "readout");
  /** @type {Map<Mark, HTMLElement>} */
  #handles;
  #parts;
  #frame = 0;
  /** The time that zooming keeps in place: that of the mark which was used last. */
  #centre = NaN;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#handles = new Map(parts.region.marks.map(([mark]) => [mark, this.#handle(mark)]));
    const layers = [
      this.#picture,
      ...this.#shades,
      this.#head,
      ...this.#handles.values(),
      this.#readout,
    ];
    this.element = on(h("div", "timeline", layers), {
      pointerdown: (down) =>
        down.target instanceof Element && !down.target.closest(".mark") && this.#pan(down),
      wheel: (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.#centre = this.#timeAt(event.clientX);
        this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.004)));
      },
    });
    for (const old of shown)
      if (!old.element.isConnected && old.#parts.id === parts.id) shown.delete(old);
    shown.add(this);
    this.#draw();
    this.#frame = requestAnimationFrame(() => this.followAudition());
  }

  get #view() {
    const { state, outline } = this.#parts;
    return state.view && state.view[1] <= outline.seconds ? state.view : [0, outline.seconds || 1];
  }

  /** @param {number} time */
  #percent(time) {
    const [from, to] = this.#view;
    return (100 * (time - from)) / (to - from);
  }

  /** @param {number} x Of the window. */
  #timeAt(x) {
    const [[from, to], box] = [this.#view, this.element.getBoundingClientRect()];
    return from + ((x - box.left) / box.width) * (to - from);
  }

  /** @type {(from: number, span: number) => void} */
  #look(from, span) {
    const whole = this.#parts.outline.seconds;
    const start = Math.max(Math.min(from, whole - span), 0);
    this.#parts.state.view = [start, Math.min(start + span, whole)];
    this.#draw();
  }

  /** @param {number} factor */
  zoom(factor) {
    const [[from, to], { seconds, peaks }] = [this.#view, this.#parts.outline];
    const span = Math.min(
      Math.max((to - from) / factor, (seconds * CLOSEST) / peaks.length),
      seconds,
    );
    const fixed = this.#centre >= from && this.#centre <= to ? this.#centre : (from + to) / 2;
    this.#look(fixed - ((fixed - from) * span) / (to - from), span);
  }

  /** @param {PointerEvent} down */
  #pan(down) {
    const [from, to] = this.#view;
    const perPixel = (to - from) / this.element.clientWidth;
    drag(this.element, down, (event) =>
      this.#look(from - (event.clientX - down.clientX) * perPixel, to - from),
    );
  }

  #draw() {
    const [[from, to], { outline, width }] = [this.#view, this.#parts];
    const { peaks, seconds } = outline;
    const columns = Math.ceil(width);
    const edge = (/** @type {number} */ column) =>
      Math.floor(((from + ((to - from) * column) / columns) / (seconds || 1)) * peaks.length);
    const heights = Array.from({ length: columns }, (_, column) =>
      Math.max(0, ...peaks.slice(edge(column), Math.max(edge(column + 1), edge(column) + 1))),
    );
    const step = roundUp(((to - from) * 70) / width);
    const ticks = [];
    for (let count = Math.floor(from / step) + 1; count * step < to - step / 2; count++) {
      const tick = h("span", "tick", `${tidy(count * step)}`);
      tick.style.left = `${this.#percent(count * step)}%`;
      ticks.push(tick);
    }
    const highest = peaks.reduce((most, peak) => Math.max(most, peak), 0.01);
    fill(this.#picture, outlinePicture(heights, highest), ticks);
    this.#place();
  }

  #place() {
    const { region } = this.#parts;
    const spans = [[0, region.start], [region.end, region.duration], region.loop ?? [0, 0]];
    spans.forEach((ends, index) => {
      const [left, right] = ends.map((time) => Math.min(Math.max(this.#percent(time), 0), 100));
      Object.assign(this.#shades[index].style, { left: `${left}%`, width: `${right - left}%` });
    });
    for (const [mark, time] of region.marks) {
      const [handle, percent] = [this.#handles.get(mark), this.#percent(time)];
      if (!handle) continue;
      handle.style.left = `${percent}%`;
      set(handle, { "aria-valuenow": tidy(time), hidden: percent < -0.01 || percent > 100.01 });
    }
  }

  /** @param {Mark} mark */
  #handle(mark) {
    const { id, region, save } = this.#parts;
    const time = () => region.marks.find(([own]) => own === mark)?.[1] ?? 0;
    const attributes = { class: `mark ${mark}`, role: "slider", "aria-label": mark, title: mark };
    const handle = h("div", { ...attributes, "data-focus": `${id} ${mark}` });
    if (isReadOnly()) return handle;
    const read = () => say(this.#readout, `${mark} ${(this.#centre = time()).toFixed(3)} s`);
    /** @param {number} to */
    const move = (to) => {
      region.move(mark, to);
      setBusy(handle, true);
      this.#place();
      read();
    };
    let timer = 0;
    const end = () => {
      clearTimeout(timer);
      setBusy(handle, false);
      save();
    };
    return on(set(handle, { tabindex: 0 }), {
      focus: read,
      blur: () => say(this.#readout, ""),
      pointerdown: (down) => {
        const [from, to] = this.#view;
        // No finer than a pixel, so that the file gets a short number.
        const grain = 10 ** Math.floor(Math.log10((to - from) / this.element.clientWidth));
        const grabbed = this.#timeAt(down.clientX) - time();
        let hasMoved = false;
        /** @param {PointerEvent} event */
        const follow = (event) => {
          hasMoved ||= Math.abs(event.clientX - down.clientX) > 2;
          const wanted = Math.round((this.#timeAt(event.clientX) - grabbed) / grain) * grain;
          if (hasMoved)
            move(
              wanted >= to && to >= region.duration
                ? Infinity
                : Math.min(Math.max(wanted, from), to),
            );
        };
        drag(handle, down, follow, end);
      },
      keydown(event) {
        const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!steps || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        move(time() + steps * (event.shiftKey ? 0.1 : event.altKey ? 0.001 : 0.01));
        clearTimeout(timer);
        timer = setTimeout(end, SETTLE);
      },
    });
  }

  /** Moves the playhead, by the page's clock, for as long as its sound is auditioned. */
  followAudition() {
    cancelAnimationFrame(this.#frame);
    if (!this.element.isConnected) shown.delete(this);
    const {
      sound,
      excerpt: { from = 0, to = this.#parts.outline.seconds, loopFrom } = {},
      at,
    } = auditioned.value;
    let time = from + (performance.now() - at) / 1000;
    if (loopFrom !== undefined && time >= to) time = loopFrom + ((time - to) % (to - loopFrom));
    this.#head.hidden = sound !== this.#parts.sound || time >= to || !shown.has(this);
    if (this.#head.hidden) return;
    this.#head.style.left = `${this.#percent(time)}%`;
    this.#frame = requestAnimationFrame(() => this.followAudition());
  }
}
