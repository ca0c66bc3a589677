// The context and the params that the music follows. With no game, they are the composer's to set.

import { status } from "../state/connection.js";
import { isHeld, rehearse } from "../state/holds.js";
import { coalesced } from "../state/signal.js";
import { roundUp } from "../ui/axis.js";
import { fill, h, on, set } from "../ui/dom.js";
import { numberField, showIn } from "../ui/fields.js";
import { tidy } from "../ui/format.js";
import { button, icon } from "../ui/widgets.js";

/** @import { Music, Playlist, Written } from "../protocol.js" */

/** Milliseconds for which a slider goes by its user, and not by the engine's smoothed value. */
const OWN = 60_000;

/**
 * From the least input of the curves over a param to the most.
 * @param {string} name
 * @param {Written[]} tables
 */
function spanOf(name, tables) {
  const curves = tables
    .flatMap(({ settings }) => settings)
    .filter(({ key }) => key[key.indexOf("param") + 1] === name);
  const inputs = curves.flatMap(({ value }) =>
    Array.isArray(value) ? value.map((point) => Number([point].flat()[0])) : [],
  );
  return [Math.min(0, ...inputs), Math.max(...inputs, 0) || 1];
}

export class Controls {
  /** @type {Set<string>} */
  #context = new Set();
  #tags = h("span", "context");
  #sliders = h("div", "toolbar params");
  /** @type {Map<string, {slider: HTMLInputElement, field: HTMLInputElement, movedAt: number}>} */
  #params = new Map();
  /** @type {Record<string, number>} */
  #unsent = {};
  #layout = "";
  #play = button([icon("play"), "Play"], () => this.play([...this.#context]), {
    title: "Play the score",
  });
  #stop = button([icon("stop"), "Stop"], () => rehearse({ silent: true }));
  #transport = h("span", "joined", this.#play, this.#stop);
  #note = h("span", "dim", "The game sets these.");

  /** @param {HTMLElement} tools */
  constructor(tools) {
    const label = h("span", "dim", "Context");
    this.elements = [
      h("div", "toolbar", this.#transport, label, this.#tags, this.#note, tools),
      this.#sliders,
    ];
  }

  /** @param {string[]} context */
  play(context) {
    this.#context = new Set(context);
    rehearse({ context });
  }

  #send = coalesced(async () => {
    const params = this.#unsent;
    this.#unsent = {};
    await rehearse({ params });
  }, 30);

  /** @type {(name: string, ends: number[]) => HTMLElement} */
  #param(name, [min, max]) {
    const step = roundUp((max - min) / 200);
    /** @param {number} [value] */
    const move = (value = 0) => {
      own.movedAt = performance.now();
      own.slider.valueAsNumber = value;
      showIn(own.field, `${value}`);
      this.#unsent[name] = value;
      this.#send();
    };
    const slider = h("input", { type: "range", min, max, step, "aria-label": name });
    const field = numberField(0, { min: -Infinity, max: Infinity, step: 10 * step }, move, {
      "aria-label": `${name} value`,
    });
    const own = {
      slider: on(slider, { input: () => move(slider.valueAsNumber) }),
      field,
      movedAt: -Infinity,
    };
    this.#params.set(name, own);
    return h("span", "part", h("span", "key", name), slider, field);
  }

  /**
   * @param {Playlist[]} playlists
   * @param {Written[]} tables Theirs.
   */
  arrange(playlists, tables) {
    const tags = [...new Set(playlists.flatMap((playlist) => playlist.tags))].sort();
    const names = [...new Set(playlists.flatMap((playlist) => playlist.params))].sort();
    const spans = names.map((name) => spanOf(name, tables));
    const layout = JSON.stringify([tags, names, spans]);
    if (layout === this.#layout) return;
    this.#layout = layout;
    /** @param {string} tag */
    const flip = (tag) =>
      this.play(this.#context.delete(tag) ? [...this.#context] : [...this.#context, tag]);
    fill(
      this.#tags,
      tags.map((tag) => button(tag, () => flip(tag), { class: "tag" })),
      !tags.length && h("span", "dim", "no playlist names a tag"),
    );
    this.#params.clear();
    fill(
      this.#sliders,
      names.map((name, at) => this.#param(name, spans[at])),
    ).hidden = !names.length;
  }

  /** @param {Music} music */
  update({ context, params }) {
    const hasGame = status.value?.game ?? true;
    [this.#transport.hidden, this.#note.hidden] = [hasGame, !hasGame];
    set(this.#play, { "aria-pressed": isHeld("music") });
    for (const chip of this.#tags.querySelectorAll("button")) {
      const tag = chip.textContent ?? "";
      set(chip, {
        disabled: hasGame,
        "aria-pressed": hasGame ? context.includes(tag) : this.#context.has(tag),
      });
    }
    for (const [name, { slider, field, movedAt }] of this.#params) {
      slider.disabled = field.disabled = hasGame;
      if (!(name in params) || performance.now() - movedAt < OWN) continue;
      slider.valueAsNumber = params[name];
      showIn(field, `${tidy(Number(params[name].toPrecision(3)))}`);
    }
  }
}
