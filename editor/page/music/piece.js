// One piece of a playlist: its stems as waveforms on a grid of bars, and the playhead over them.

import { outlinePicture } from "../form/waveform.js";
import { playSound } from "../state/audition.js";
import { fetchOutline, lastOutline } from "../state/outlines.js";
import { roundUp } from "../ui/axis.js";
import { fill, h, set } from "../ui/dom.js";
import { fileName, tidy, toDecibels } from "../ui/format.js";
import { bar, iconButton, setBar } from "../ui/widgets.js";

/** @import { Music, Piece, Playlist } from "../protocol.js" */

const POINTS = 600;
/** The most lines of a grid, and the most numbers. */
const [MOST_LINES, MOST_NUMBERS] = [64, 16];

/** @param {string[]} tags */
export const playlistName = (tags) => tags.join(" ") || "default";

export class PieceLanes {
  element = h("div", "piece");
  #head = h("div", { class: "playhead", hidden: true });
  #point = h("div", { class: "point", hidden: true });
  /** @type {HTMLElement[]} By stem. */
  #meters = [];
  /** Which of its files is shown: the one that played last. */
  #take = 0;
  /** The seconds that the lanes' width stands for. */
  #span = 1;
  #seconds = 0;

  /**
   * @param {Playlist} playlist
   * @param {Piece} piece
   */
  constructor(playlist, piece) {
    this.playlist = playlist;
    this.piece = piece;
  }

  /** A stem with as many files as the first picks the same one. */
  get #files() {
    const { stems } = this.piece;
    return stems.map(
      ({ files }) => files.at(files.length === stems[0].files.length ? this.#take : 0) ?? "",
    );
  }

  get #outlines() {
    return this.#files.map((file) => lastOutline(file, POINTS));
  }

  /** In seconds, as far as it is known. */
  get length() {
    const lengths = this.#outlines.map((outline) =>
      typeof outline === "object" ? outline.seconds : 0,
    );
    return Math.max(this.piece.end ?? 0, ...lengths);
  }

  load() {
    return Promise.all(
      this.#files.map((file) => fetchOutline(file, POINTS, () => this.element.isConnected)),
    );
  }

  /** @type {(kind: string, from: number, to?: number, text?: string) => HTMLElement} */
  #over(kind, from, to, text) {
    const element = h("div", kind, text);
    element.style.left = `${(100 * from) / this.#span}%`;
    if (to !== undefined) element.style.width = `${(100 * (to - from)) / this.#span}%`;
    return element;
  }

  /** Bars and beats; with no tempo, seconds. */
  #grid() {
    const [{ bpm, beatsPerBar }, { firstBeat, end }] = [this.playlist, this.piece];
    const step = bpm ? (60 / bpm) * beatsPerBar : roundUp(this.#span / 12);
    const thinned = (/** @type {number} */ most) =>
      2 ** Math.max(0, Math.ceil(Math.log2(this.#span / step / most)));
    const [lines, numbers, last] = [
      thinned(MOST_LINES),
      thinned(MOST_NUMBERS),
      (end ?? this.length) - 0.01,
    ];
    const beats = bpm && (this.#span / step) * beatsPerBar <= 2 * MOST_LINES ? beatsPerBar : 1;
    const marks = [];
    for (let count = 0; firstBeat + count * step < last; count += lines) {
      const label = count % numbers ? "" : bpm ? `${count + 1}` : `${tidy(count * step)} s`;
      marks.push(this.#over("barline", firstBeat + count * step, undefined, label));
      for (let beat = 1; beat < beats; beat++) {
        const time = firstBeat + (count + beat / beats) * step;
        if (time < last) marks.push(this.#over("beatline", time));
      }
    }
    return marks;
  }

  /** @param {number} span */
  draw(span) {
    this.#span = span || 1;
    const { role, after, stems, firstBeat, end } = this.piece;
    const [files, outlines, takes] = [this.#files, this.#outlines, stems[0]?.files.length ?? 0];
    this.#meters = stems.map(() => bar(0));
    const labels = stems.map(({ name }, at) =>
      h(
        "div",
        { class: `stem colour-${at % 6}`, title: files[at] },
        iconButton("play", `Play ${files[at]}`, () => playSound(files[at])),
        h("span", "name", name ?? fileName(files[at])),
        this.#meters[at],
      ),
    );
    const lanes = outlines.map((outline, at) => {
      const isKnown = typeof outline === "object";
      const clip = this.#over("clip", 0, isKnown ? outline.seconds : this.#span);
      const loop =
        stems[at].loopRegion ??
        (isKnown && stems[at].loopsByFile && (outline.loop ?? [0, outline.seconds]));
      fill(clip, isKnown ? outlinePicture(outline.peaks) : h("span", "bad", outline));
      return h(
        "div",
        `lane colour-${at % 6}`,
        clip,
        loop && this.#over("looped", loop[0], loop[1]),
      );
    });
    const shades = [
      firstBeat > 0 && set(this.#over("shade", 0, firstBeat), { title: "The pickup" }),
      end !== null &&
        end < this.length &&
        set(this.#over("shade", end, this.length), { title: "It rings over what follows" }),
    ];
    const title = role === "from" ? `from ${playlistName(after)}` : role;
    const heading = h(
      "div",
      "role",
      title,
      takes > 1 && h("span", "dim", ` ${this.#take + 1} of ${takes}`),
    );
    fill(
      set(this.element, { "aria-label": title }),
      h("div", "stems", heading, labels),
      h("div", "lanes", lanes, shades, this.#grid(), this.#point, this.#head),
    );
  }

  /**
   * Says whether it now shows other files.
   * @param {Music} music
   */
  update({ playing, waiting, stems }) {
    const own = playing?.piece === this.piece.id ? playing : null;
    const take = own ? this.piece.stems[0]?.files.indexOf(own.file) : -1;
    const isAnother = take >= 0 && take !== this.#take;
    if (isAnother) this.#take = take;
    if (own) {
      // It glides from one answer to the next, but never backwards.
      this.#head.classList.toggle("gliding", !this.#head.hidden && own.seconds >= this.#seconds);
      this.#head.style.left = `${(100 * own.seconds) / this.#span}%`;
      this.#seconds = own.seconds;
    }
    this.#head.hidden = !own;
    this.#point.hidden = !own || waiting?.at == null;
    if (waiting?.at != null) this.#point.style.left = `${(100 * waiting.at) / this.#span}%`;
    this.#files.forEach((file, at) => {
      const gain = own ? (stems.find(({ sound }) => sound === file)?.gain ?? 0) : 0;
      if (this.#meters[at]) setBar(this.#meters[at], 1 + toDecibels(gain) / 40);
      const lane = this.element.querySelectorAll(".lane")[at];
      lane?.classList.toggle("quiet", Boolean(own) && gain < 0.01);
    });
    return isAnother;
  }
}
