// The map's picture, and what the pointer and the keys do on it.

import { isReadOnly, status } from "../state/connection.js";
import { newGesture } from "../state/edits.js";
import { rehearse } from "../state/holds.js";
import { select, selectedTable, selectTable } from "../state/selection.js";
import { coalesced, Signal } from "../state/signal.js";
import { idOf } from "../state/tables.js";
import { drag, h, on } from "../ui/dom.js";
import { Camera } from "./camera.js";
import { PALETTE, paintGround, paintLive } from "./paint.js";
import { gripAt, moved, saveThing } from "./things.js";

/** @import { Point } from "../protocol.js" */
/** @import { Place } from "./camera.js" */
/** @import { Palette } from "./paint.js" */
/** @import { Grip } from "./things.js" */
/** @import { Mark, World } from "./world.js" */
/** @typedef {"fit" | "follow" | "free"} Mode */

/** @type {Record<string, Place | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  camera = new Camera();
  mode = new Signal(/** @type {Mode} */ ("fit"));
  #world;
  #canvases = [h("canvas"), h("canvas")];
  /** A canvas takes no style, so the theme's colours are read from elements that do. */
  #swatches = PALETTE.map((name) => h("i", `swatch ${name}`));
  #painted = "";
  /** @type {Place | undefined} */
  #pointer;
  /** The serial of the voice that was clicked. */
  #serial = -1;
  #nudging = "";
  /** @type {Point | undefined} Where the listener is being dragged to. */
  #listener;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    const label =
      "The world from above. Arrows pan, and with Shift move what is selected. Plus and minus zoom, and 0 fits.";
    const attributes = { class: "stage", role: "application", "aria-label": label, tabindex: 0 };
    this.element = on(h("div", attributes, this.#canvases, this.#swatches), {
      keydown: (event) => this.#press(event),
      wheel: (event) => {
        event.preventDefault();
        this.zoom(
          Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)),
          event.offsetX,
          event.offsetY,
        );
      },
      pointermove: (event) => (this.#pointer = [event.offsetX, event.offsetY]),
      pointerleave: () => (this.#pointer = undefined),
      pointerdown: (down) => this.#grab(down),
    });
    new ResizeObserver(() => this.draw(true)).observe(this.element);
  }

  get #selected() {
    const table = selectedTable();
    return table ? idOf(table) : "";
  }

  /** What a moved number is rounded to: a power of ten, a few pixels long. */
  get grain() {
    return 10 ** Math.ceil(Math.log10(1 / this.camera.scale));
  }

  /** @param {Point} at In pixels from the pointer. */
  #away([x, , z]) {
    const [[left, top], [across, down]] = [
      this.camera.toScreen(x, z),
      this.#pointer ?? [Infinity, Infinity],
    ];
    return Math.hypot(left - across, top - down);
  }

  /** What a press would take: a speaker or a portal, else a voice, else a zone. */
  get #pointed() {
    const grip =
      this.#pointer && gripAt(this.#world.things, this.camera, this.#pointer, this.#selected);
    const near = [...this.#world.marks.values()].filter((mark) => this.#away(mark.at) < 14);
    const mark = near.sort((a, b) => this.#away(a.at) - this.#away(b.at)).at(0);
    const ear = status.value?.game ? undefined : this.#world.live?.listener?.at;
    if (ear && this.#away(ear) < 14) return { ear };
    return grip && (grip.thing.points.length === 1 || !mark) ? { grip, mark } : { mark };
  }

  /**
   * The sound whose way to the listener is shown: the one under the pointer, or else the selected one.
   * @returns {{at: Point, mark?: Mark, name: string} | undefined}
   */
  get traced() {
    const { grip, mark: pointed } = this.#pointed;
    const speakers = [
      grip?.thing,
      ...(pointed ? [] : this.#world.things.filter(({ id }) => id === this.#selected)),
    ];
    const speaker = speakers.find((thing) => thing?.kind === "speaker");
    const marks = [...this.#world.marks.values()];
    if (!speaker) {
      const mark = pointed ?? marks.find(({ serial }) => serial === this.#serial);
      return mark && { at: mark.at, mark, name: mark.sound };
    }
    const [at] = speaker.points;
    const mark = marks.find((each) =>
      each.at.every((own, axis) => Math.abs(own - at[axis]) < 1e-3),
    );
    return { at, mark, name: speaker.name };
  }

  draw(isForced = false) {
    const { camera, element } = this;
    const { live, geometry, places } = this.#world;
    [camera.width, camera.height] = [element.clientWidth, element.clientHeight];
    if (this.mode.value === "follow" && live?.listener)
      camera.centre = [live.listener.at[0], live.listener.at[2]];
    if (this.mode.value === "fit" && !this.#world.isHeld) camera.frame(places, isForced);
    const colours = this.#swatches.map((swatch, at) => [
      PALETTE[at],
      getComputedStyle(swatch).color,
    ]);
    const palette = /** @type {Palette} */ (Object.fromEntries(colours));
    const still = JSON.stringify([camera, palette, geometry.edition]);
    if (still !== this.#painted)
      paintGround(this.#canvases[0], camera, palette, geometry.triangles);
    this.#painted = still;
    if (live?.listener && this.#listener) live.listeners[0].at = live.listener.at = this.#listener;
    paintLive(this.#canvases[1], camera, palette, this.#world, {
      traced: this.traced,
      selected: this.#selected,
    });
    const { ear, grip, mark } = this.#pointed;
    const cursor = ear ? "move" : grip && !isReadOnly() ? grip.cursor : (grip ?? mark) && "pointer";
    if (!this.#world.isHeld) element.style.cursor = cursor ?? "";
  }

  /** @param {Mode} mode */
  setMode(mode) {
    this.mode.value = mode;
    this.draw(true);
  }

  /** @type {(factor: number, left?: number, top?: number) => void} */
  zoom(factor, left, top) {
    this.camera.zoom(factor, left, top);
    this.setMode(this.mode.value === "follow" ? "follow" : "free");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey) return;
    const [arrow, factor] = [ARROWS[event.key], { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key]];
    const thing = this.#world.things.find(({ id }) => id === this.#selected);
    if (event.key === "Shift") this.#nudging = newGesture();
    if (arrow && event.shiftKey && thing && !isReadOnly()) {
      const all = thing.points.map(() => [true, true]);
      thing.points = moved(
        thing.points,
        all,
        [arrow[0] * this.grain, arrow[1] * this.grain],
        this.grain,
      );
      saveThing(thing, (this.#nudging ||= newGesture()));
      this.draw();
    } else if (arrow) {
      this.camera.pan(40 * arrow[0], 40 * arrow[1]);
      this.setMode("free");
    } else if (factor) this.zoom(factor);
    else if (event.key === "0") this.setMode("fit");
    else return;
    event.preventDefault();
  }

  /**
   * @param {PointerEvent} down
   * @param {(by: Place) => void} move In the game's units, from where it began.
   * @param {(hasMoved: boolean) => void} end
   */
  #drag(down, move, end) {
    let hasMoved = false;
    /** @param {PointerEvent} event */
    const follow = ({ clientX, clientY }) => {
      // A hand that trembles changes nothing, and a straight drag only one number.
      const by = [clientX - down.clientX, clientY - down.clientY].map((pixels) =>
        Math.abs(pixels) > 2 ? pixels : 0,
      );
      this.#world.isHeld = hasMoved ||= by.some(Boolean);
      if (!hasMoved) return;
      move([by[0] / this.camera.scale, by[1] / this.camera.scale]);
      this.draw();
    };
    drag(this.element, down, follow, () => {
      end(hasMoved);
      this.#world.isHeld = false;
    });
  }

  /** @type {(down: PointerEvent, grip: Grip) => void} */
  #moveThing(down, { thing, moves }) {
    const { points, seen } = thing;
    /** @param {Place} by */
    const move = (by) => isReadOnly() || (thing.points = moved(points, moves, by, this.grain));
    this.#drag(down, move, () => {
      if (`${points}` !== `${thing.points}`) saveThing(thing);
      // Only now: the details may take a part of the map's room.
      if (seen && thing.id !== this.#selected) selectTable(seen.table);
    });
  }

  #sendListener = coalesced(async () => void (await rehearse({ listener: this.#listener })), 30);

  /** @param {PointerEvent} down */
  #grab(down) {
    this.#pointer = [down.offsetX, down.offsetY];
    const [{ ear, grip, mark }, { centre }] = [this.#pointed, this.camera];
    this.#serial = grip ? -1 : (mark?.serial ?? this.#serial);
    if (ear) {
      /** @param {Place} by */
      const move = ([x, z]) => {
        this.#listener = [ear[0] + x, ear[1], ear[2] + z];
        this.#sendListener();
      };
      this.#drag(down, move, () =>
        rehearse({ listener: this.#listener }).then(() => (this.#listener = undefined)),
      );
    } else if (grip) {
      this.#moveThing(down, grip);
    } else if (mark?.subject) {
      select(mark.subject);
    } else {
      /** @param {Place} by */
      const pan = ([x, z]) => {
        this.camera.centre = [centre[0] - x, centre[1] - z];
        this.mode.value = "free";
      };
      this.#drag(down, pan, () => {});
    }
  }
}
