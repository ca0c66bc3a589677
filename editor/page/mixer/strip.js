// One bus: mute, solo, a fader that writes its `volume_db`, and a meter.

import { api } from "../api.js";
import { isReadOnly, status } from "../state/connection.js";
import { edit } from "../state/edits.js";
import { coalesced } from "../state/signal.js";
import { h, on, say, set } from "../ui/dom.js";
import { numberField, showIn } from "../ui/fields.js";
import { decibels, toDecibels } from "../ui/format.js";
import { complain } from "../ui/toast.js";
import { bar, setBar, toggle } from "../ui/widgets.js";

/** @import { Bus } from "../protocol.js" */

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
  #move = { volume: 0, gesture: "", revision: 0, at: -Infinity };
  #isHeld = false;
  #isSaving = false;
  #meters = [bar(0, "meter"), bar(0, "meter")];
  #peak = h("span", { class: "peak", title: "Peak, in dBFS" });
  #remark = h("span", "remark");

  /**
   * @param {string} name
   * @param {number} depth
   */
  constructor(name, depth) {
    this.name = name;
    /** @type {(letter: string, label: string, key: "muted" | "solo") => HTMLElement} */
    const monitor = (letter, label, key) =>
      toggle(letter, (isOn) => api.monitor({ bus: name, [key]: isOn }).catch(complain), {
        class: key,
        title: `${label} (not saved)`,
        "aria-label": `${label} ${name}`,
      });
    this.mute = monitor("M", "Mute", "muted");
    this.solo = monitor("S", "Solo", "solo");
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
      h("span", { class: "name", title: name }, name, this.#remark),
      [this.mute, this.solo, this.fader, this.number],
      h("span", "meters", this.#meters),
      this.#peak,
    );
    this.element.style.setProperty("--depth", `${depth}`);
  }

  #save = coalesced(async () => {
    const { volume: value, gesture, revision } = this.#move;
    const changes = [{ table: ["bus", this.name], key: ["volume_db"], value }];
    await edit({ label: `volume of ${this.name}`, changes, revision, gesture });
    this.#isSaving = value !== this.#move.volume;
    this.#move.at = performance.now();
  }, 120);

  /** @param {number} volume */
  #setVolume(volume) {
    const at = performance.now();
    const goesOn = this.#isSaving || at - this.#move.at < GESTURE;
    const { gesture, revision } = goesOn
      ? this.#move
      : { gesture: `${this.name} ${Date.now()}`, revision: status.value?.revision ?? 0 };
    this.#move = { volume, gesture, revision, at };
    this.#isSaving = true;
    this.#showVolume(volume);
    this.#save();
  }

  /** @param {number} volume */
  #showVolume(volume) {
    this.fader.valueAsNumber = volume;
    showIn(this.number, `${Number(volume.toFixed(3))}`);
  }

  /**
   * @param {Bus} bus
   * @param {number} askedAt When the request for it was made.
   */
  update(bus, askedAt) {
    const now = performance.now();
    // A drag that rests is still one gesture.
    if (this.#isHeld && now - this.#move.at < GESTURE) this.#move.at = now;
    if (!this.#isSaving && askedAt > this.#move.at) this.#showVolume(bus.volumeDb);
    set(this.mute, { "aria-pressed": bus.muted });
    set(this.solo, { "aria-pressed": bus.solo });
    this.fader.disabled = this.number.disabled = isReadOnly();
    const remarks = [
      bus.paused && "paused",
      bus.playerMuted && "muted by the game",
      bus.playerDb !== 0 && `player ${decibels(bus.playerDb)}`,
    ];
    say(this.#remark, remarks.filter(Boolean).join(", "));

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
