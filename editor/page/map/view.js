// The world from above, to pan and zoom. A click on a voice selects its event.

import { api } from "../api.js";
import { select } from "../state/selection.js";
import { drag, h, on, say, set } from "../ui/dom.js";
import { count, whole } from "../ui/format.js";
import { button, icon, iconButton, isOn, toggle } from "../ui/widgets.js";
import { Camera } from "./camera.js";
import { paintGround, paintLive } from "./paint.js";

/** @import { WorldMap } from "../protocol.js" */
/** @import { Place } from "./camera.js" */
/** @import { Mark, Palette } from "./paint.js" */
/** @typedef {"fit" | "follow" | "free"} Mode */

/** Milliseconds over which a voice that has ended fades, so that a short one can be seen. */
const AFTERGLOW = 1200;
const MOST_MARKS = 500;

/**
 * The corners of the box around all triangles.
 * @param {number[]} triangles
 * @returns {Place[]}
 */
function cornersOf(triangles) {
  /** @type {[Place, Place]} */
  const [low, high] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  triangles.forEach((value, index) => {
    if (index % 7 === 6) return;
    const axis = (index % 7) % 2;
    low[axis] = Math.min(low[axis], value);
    high[axis] = Math.max(high[axis], value);
  });
  return triangles.length ? [low, high] : [];
}

export function mapView() {
  const camera = new Camera();
  const [ground, live] = [h("canvas"), h("canvas")];
  const [summary, readout] = [h("span"), h("span", "readout")];
  /** @type {Pick<WorldMap, "listener" | "zones">} */
  let world = { listener: null, zones: [] };
  let geometry = { edition: "", triangles: /** @type {number[]} */ ([]), total: 0 };
  /** @type {Place[]} */
  let corners = [];
  /** @type {Map<string, Mark & {seenAt: number}>} */
  const marks = new Map();
  /** @type {[number, number] | undefined} */
  let pointer;
  let mode = /** @type {Mode} */ ("fit");
  let painted = "";
  let [answeredAt, wasBacklog] = [-Infinity, false];

  /** A canvas takes no style, so the theme's colours are read from elements that do. */
  const names = ["grid", "text", "wall", "zone", "listener", "paper"];
  const swatches = names.map((name) => h("i", `swatch ${name}`));
  const readPalette = () =>
    /** @type {Palette} */ (
      Object.fromEntries(names.map((name, at) => [name, getComputedStyle(swatches[at]).color]))
    );

  function pointedMark() {
    const [left, top] = pointer ?? [Infinity, Infinity];
    const away = (/** @type {Mark} */ { at }) => {
      const [x, y] = camera.toScreen(at[0], at[2]);
      return Math.hypot(x - left, y - top);
    };
    return [...marks.values()]
      .filter((mark) => away(mark) < 14)
      .sort((a, b) => away(a) - away(b))[0];
  }

  function draw(isForced = false) {
    [camera.width, camera.height] = [stage.clientWidth, stage.clientHeight];
    const { listener, zones } = world;
    if (mode === "follow" && listener) camera.centre = [listener.at[0], listener.at[2]];
    if (mode === "fit") {
      const boxes = zones.flatMap(({ low, high }) => [low, high]);
      const points = [...boxes, ...(listener ? [listener.at] : [])];
      /** @type {Place[]} */
      const places = [...corners, ...points.map(([x, , z]) => /** @type {Place} */ ([x, z]))];
      for (const { at, min } of marks.values()) {
        places.push([at[0] - min, at[2] - min], [at[0] + min, at[2] + min]);
      }
      camera.frame(places, isForced);
    }
    const palette = readPalette();
    const still = JSON.stringify([camera, palette, geometry.edition]);
    if (still !== painted) paintGround(ground, camera, palette, geometry.triangles);
    painted = still;
    const mark = pointedMark();
    paintLive(live, camera, palette, world, [...marks.values()], mark);
    stage.classList.toggle("pointing", Boolean(mark));
    const reach = mark && [mark.min, mark.max].map((radius) => Number(radius.toPrecision(4)));
    const blocked = mark && `${Math.round(100 * mark.occlusion)}% blocked`;
    say(readout, mark ? `${mark.sound} · ${reach?.join(" to ")} · ${blocked}` : "");
  }

  /** @param {Mode} wanted */
  function setMode(wanted) {
    mode = wanted;
    set(fit, { "aria-pressed": mode === "fit" });
    set(follow, { "aria-pressed": mode === "follow" });
    draw(true);
  }

  /** @type {(factor: number, left?: number, top?: number) => void} */
  function zoom(factor, left, top) {
    camera.zoom(factor, left, top);
    setMode(isOn(follow) ? "follow" : "free");
  }

  /** @type {(right: number, down: number) => void} */
  function pan(right, down) {
    camera.pan(right, down);
    setMode("free");
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => pan(-40, 0),
    ArrowRight: () => pan(40, 0),
    ArrowUp: () => pan(0, -40),
    ArrowDown: () => pan(0, 40),
    "+": () => zoom(1.4),
    "=": () => zoom(1.4),
    "-": () => zoom(1 / 1.4),
    0: () => setMode("fit"),
  };
  const label = "The world from above. Arrows pan, plus and minus zoom, and 0 fits.";
  const attributes = { class: "stage", role: "application", "aria-label": label, tabindex: 0 };
  const stage = on(h("div", attributes, ground, live, swatches), {
    keydown(event) {
      if (!keys[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    },
    wheel(event) {
      event.preventDefault();
      zoom(
        Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)),
        event.offsetX,
        event.offsetY,
      );
    },
    pointermove: (event) => (pointer = [event.offsetX, event.offsetY]),
    pointerleave: () => (pointer = undefined),
    pointerdown(down) {
      pointer = [down.offsetX, down.offsetY];
      const mark = pointedMark();
      if (mark?.subject) return select(mark.subject);
      let last = down;
      drag(stage, down, (event) => {
        pan(last.clientX - event.clientX, last.clientY - event.clientY);
        last = event;
      });
    },
  });
  new ResizeObserver(() => draw(true)).observe(stage);

  const fit = button([icon("fit"), "Fit"], keys[0], {
    "aria-pressed": true,
    title: "Show all (0)",
  });
  const follow = toggle("Follow the listener", (isDown) => setMode(isDown ? "follow" : "free"));
  const toolbar = h(
    "div",
    "toolbar",
    iconButton("plus", "Zoom in (+)", keys["+"]),
    iconButton("minus", "Zoom out (-)", keys["-"]),
    [fit, follow],
    h("span", "legend", "clear", h("i", "scale"), "blocked"),
  );
  return {
    name: "Map",
    element: h("section", "view map", toolbar, stage, h("footer", {}, summary, readout)),
    focus: () => stage.focus(),
    async poll() {
      const map = await api.map();
      const edition = `${map.status.run} ${map.geometry}`;
      const before = `${corners}`;
      if (edition !== geometry.edition) {
        geometry = { edition, ...(await api.geometry()) };
        corners = cornersOf(geometry.triangles);
      }
      world = map;
      const seenAt = performance.now();
      // After a time away, the answer has every voice that came and went meanwhile.
      const isBacklog = seenAt - answeredAt > AFTERGLOW && !wasBacklog;
      const isFirst = wasBacklog;
      [answeredAt, wasBacklog] = [seenAt, isBacklog];
      for (const voice of isBacklog ? [] : map.voices) {
        marks.set(`${voice.serial} ${voice.sound}`, { ...voice, strength: 1, seenAt });
      }
      for (const [key, mark] of marks) {
        mark.strength = 1 - (seenAt - mark.seenAt) / AFTERGLOW;
        if (mark.strength <= 0 || (mark.strength < 1 && marks.size > MOST_MARKS)) marks.delete(key);
      }
      const drawn = geometry.triangles.length / 7;
      const parts = [
        count(map.voices.length, "positioned voice"),
        count(map.zones.length, "zone"),
        (drawn < geometry.total ? `${whole(drawn)} of ` : "") + count(geometry.total, "triangle"),
      ];
      say(
        summary,
        map.status.game ? parts.join(" · ") : "No game is attached, so there is no world.",
      );
      draw(isFirst || before !== `${corners}`);
      return map.status;
    },
  };
}
