// The marks on a waveform, and the keys that they stand for. Times are seconds from the file's start.

/** @import { Value, Waveform } from "../protocol.js" */
/** @import { Content } from "../state/tables.js" */
/** @typedef {"start" | "end" | "loop start" | "loop end" | "first beat"} Mark */

/** What stays between two marks that may not meet. */
const LEAST = 0.005;

/** @param {number} time To a tenth of a millisecond. */
const round = (time) => Number(time.toFixed(4));
/** @type {(time: number, low: number, high: number) => number} */
const clamp = (time, low, high) => round(Math.max(Math.min(time, high), low));

export class Region {
  /** @type {Map<string, Value | null>} */
  #changes = new Map();
  #content;
  #takes;

  /**
   * @param {Content} content The keys beside its `play`.
   * @param {Waveform} outline
   * @param {(key: string) => boolean} takes Whether the table may have a key.
   */
  constructor(content, outline, takes) {
    this.#content = { ...content };
    this.#takes = takes;
    this.duration = outline.seconds;
    const { offset = 0, length = Infinity, loop_region: loop, first_beat: first = 0 } = content;
    this.start = Math.min(Number(offset), this.duration);
    this.end = Math.min(this.start + Number(length), this.duration);
    this.firstBeat = Number(first);
    /** @type {number[] | undefined} */
    this.loop = Array.isArray(loop) ? loop.map(Number) : (loop && outline.loop) || undefined;
  }

  /** @param {string} key */
  has(key) {
    return key in this.#content;
  }

  /** @returns {[Mark, number][]} */
  get marks() {
    /** @type {[Mark, number | undefined, string][]} */
    const all = [
      ["start", this.start, "offset"],
      ["end", this.end, "length"],
      ["loop start", this.loop?.[0], "loop_region"],
      ["loop end", this.loop && Math.min(this.loop[1], this.duration), "loop_region"],
      ["first beat", this.firstBeat, "first_beat"],
    ];
    return all.flatMap(([mark, time, key]) =>
      time !== undefined && this.#takes(key) ? [[mark, time]] : [],
    );
  }

  /**
   * No mark passes another where the catalog would refuse that. At the file's ends, a key goes.
   * @param {Mark} mark
   * @param {number} time
   */
  move(mark, time) {
    const [from = 0, to = this.duration] = this.loop ?? [];
    // It may stand at this file's end for a later time, which a longer variation reaches.
    if (
      time >= this.duration &&
      this.marks.some(([own, at]) => own === mark && at >= this.duration)
    )
      return;
    if (mark === "first beat") {
      this.firstBeat = clamp(time, 0, this.duration);
      this.#changes.set("first_beat", this.firstBeat || null);
    } else if (mark === "loop start" || mark === "loop end") {
      this.loop =
        mark === "loop start"
          ? [clamp(time, 0, Math.min(to, this.end) - LEAST), to]
          : [from, clamp(time, Math.max(from, this.start) + LEAST, this.duration)];
      this.#changes.set("loop_region", this.loop.map(round));
    } else if (mark === "start") {
      const before = this.start;
      this.start = clamp(time, 0, Math.min(this.end, to) - LEAST);
      this.#changes.set("offset", this.start || null);
      // The end stays where it is, also in a variation that is longer than this one.
      const length = this.#changes.get("length") ?? this.#content.length;
      if (typeof length === "number")
        this.#changes.set("length", round(length + before - this.start));
    } else {
      const isWhole = time >= this.duration;
      this.end = isWhole
        ? this.duration
        : clamp(time, Math.max(this.start, from) + LEAST, this.duration);
      this.#changes.set("length", isWhole ? null : round(this.end - this.start));
    }
  }

  addLoop() {
    const quarter = (this.end - this.start) / 4;
    this.loop = [this.start + quarter, this.end - quarter].map((time) => Number(time.toFixed(3)));
    this.#changes.set("loop_region", this.loop);
  }

  /** The keys that differ since the last call. */
  takeChanges() {
    const changes = [...this.#changes].filter(
      ([key, value]) => `${value}` !== `${this.#content[key] ?? null}`,
    );
    for (const [key, value] of changes) {
      if (value === null) delete this.#content[key];
      else this.#content[key] = value;
    }
    this.#changes.clear();
    return changes;
  }
}
