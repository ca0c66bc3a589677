// One bus: mute, solo, a fader that writes its `volume_db`, and a meter.

import { isReadOnly } from "../state/connection.js";
import { edit, newGesture } from "../state/edits.js";
import { monitor } from "../state/holds.js";
import { h, on, say, set } from "../ui/dom.js";
import { numberField, showIn } from "../ui/fields.js";
import { decibels, toDecibels } from "../ui/format.js";
import { bar, button, setBar, toggle } from "../ui/widgets.js";
import { modifierText, sendsOf } from "./channel.js";

/** @import { Bus } from "../protocol.js" */
/** @import { Seen } from "../state/edits.js" */

const FADER = { min: -48, max: 12, step: 0.5 };
/** Decibels: the meter's left end, and its fall in a second. */
const [FLOOR, FALL] = [-60, 30];
/** Milliseconds for which the highest level is shown. */
const HOLD = 1500;
/** Milliseconds of rest after which a fader's next move is another step of undo. */
const GESTURE = 800;

export class Strip {
  #levels = [-Infinity, -Infinity];
  #held = { level: -Infinity, at: 0 };
  #drawnAt = 0;
  #move = { gesture: "", at: -Infinity };
  #isHeld = false;
  /** How many moves are yet to be saved. */
  #saving = 0;
  /** @type {Seen | undefined} */
  #seen;
  #chain = h("span", "dim");
  #meters = [bar(0, "meter"), bar(0, "meter")];
  #peak = h("span", { class: "peak", title: "Peak, in dBFS" });
  #remark = h("span", "remark");

  /**
   * @param {string} name
   * @param {number} depth
   * @param {() => void} open
   */
  constructor(name, depth, open) {
    this.name = name;
    /** @type {(letter: string, label: string, key: "muted" | "solo") => HTMLElement} */
    const switcher = (letter, label, key) =>
      toggle(letter, (isOn) => monitor({ bus: name, [key]: isOn }), {
        class: key,
        title: `${label} (not saved)`,
        "aria-label": `${label} ${name}`,
      });
    this.mute = switcher("M", "Mute", "muted");
    this.solo = switcher("S", "Solo", "solo");
    this.fader = on(h("input", { type: "range", ...FADER, "aria-label": `Fader of ${name}` }), {
      input: () => this.#setVolume(this.fader.valueAsNumber),
      dblclick: () => this.#setVolume(0),
      pointerdown: () => (this.#isHeld = true),
      pointerup: () => (this.#isHeld = false),
      pointercancel: () => (this.#isHeld = false),
    });
    this.number = numberField(0, FADER, (volume) => this.#setVolume(volume ?? 0), {
      "aria-label": `volume_db of ${name}`,
    });
    this.element = h(
      "div",
      { class: "strip", role: "group", "aria-label": name },
      button([h("strong", {}, name), this.#remark, this.#chain], open, {
        class: "name",
        title: "Show its chain and its keys",
      }),
      [this.mute, this.solo, this.fader, this.number],
      h("span", "meters", this.#meters),
      this.#peak,
    );
    this.element.style.setProperty("--depth", `${depth}`);
  }

  /** @param {number} volume */
  async #setVolume(volume) {
    if (!this.#seen) return;
    const at = performance.now();
    const goesOn = this.#saving > 0 || at - this.#move.at < GESTURE;
    const gesture = goesOn ? this.#move.gesture : newGesture();
    this.#move = { gesture, at };
    this.#showVolume(volume);
    this.#saving++;
    await edit(this.#seen, `volume of ${this.name}`, [[["volume_db"], volume]], {
      gesture,
      isPassing: true,
    });
    this.#saving--;
    this.#move.at = performance.now();
  }

  /** @param {number} volume */
  #showVolume(volume) {
    this.fader.valueAsNumber = volume;
    showIn(this.number, `${Number(volume.toFixed(3))}`);
  }

  /**
   * @param {Bus} bus
   * @param {number} askedAt When the request for it was made.
   * @param {Seen} seen Its table.
   */
  update(bus, askedAt, seen) {
    this.#seen = seen;
    const now = performance.now();
    // A drag that rests is still one gesture.
    if (this.#isHeld && now - this.#move.at < GESTURE) this.#move.at = now;
    // The file is ahead of the engine.
    const written = seen.settings.find(({ key }) => `${key}` === "volume_db")?.value;
    const isSettled = !this.#saving && !this.#isHeld && askedAt > this.#move.at + GESTURE / 2;
    if (isSettled) this.#showVolume(typeof written === "number" ? written : bus.volumeDb);
    set(this.mute, { "aria-pressed": bus.muted });
    set(this.solo, { "aria-pressed": bus.solo });
    this.fader.disabled = this.number.disabled = isReadOnly();
    const remarks = [
      ...(bus.channel?.modifiers.map(modifierText) ?? []),
      bus.paused && "paused",
      bus.playerMuted && "muted by the game",
      bus.playerDb !== 0 && `player ${decibels(bus.playerDb)}`,
    ];
    say(this.#remark, remarks.filter(Boolean).join(", "));
    const sends = sendsOf(seen).map(({ to }) => `→ ${to}`);
    say(this.#chain, [...(bus.channel?.effects.map(({ name }) => name) ?? []), ...sends].join(" "));
    this.element.classList.toggle("left-out", bus.channel?.leftOut ?? false);

    const fallen = (FALL * (now - this.#drawnAt)) / 1000;
    this.#drawnAt = now;
    const peaks = bus.peak.map(toDecibels);
    this.#levels = peaks.map((peak, side) => Math.max(peak, this.#levels[side] - fallen));
    this.#levels.forEach((level, side) => setBar(this.#meters[side], 1 - level / FLOOR));
    const level = Math.max(...peaks);
    if (level >= this.#held.level || now - this.#held.at > HOLD) this.#held = { level, at: now };
    say(this.#peak, decibels(this.#held.level));
    this.#peak.classList.toggle("bad", this.#held.level > -1);
  }
}
