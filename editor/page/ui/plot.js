// Curves over one input, with points to drag. The keyboard moves, adds and removes them too.

import { drag, fill, on, set, svg } from "./dom.js";
import { SETTLE } from "./fields.js";
import { tidy } from "./format.js";
import { focusOn, setBusy } from "./redraw.js";

/** @typedef {[x: number, y: number]} Point */
/** @typedef {import("./axis.js").Axis} Axis */

/**
 * @typedef {object} Curve
 * @property {string} id Tells it from all other curves on the page.
 * @property {string} name
 * @property {Point[]} points
 * @property {number} colour
 * @property {boolean} [isOnset] One point, from which the line runs on to the right.
 * @property {((points: Point[]) => void) | undefined} save Without it, the curve is only shown.
 */

const HEIGHT = 124;
const MARGIN = { left: 34, right: 12, top: 16, bottom: 18 };

/** @param {number} value */
const label = (value) => (Math.abs(value) >= 1000 ? `${tidy(value / 1000)}k` : `${value}`);

/**
 * The curve's value: straight between its points, and flat past its ends.
 * @param {Point[]} points
 * @param {number} x
 */
function valueAt(points, x) {
  const next = points.findIndex((point) => point[0] > x);
  if (next <= 0) return points.at(next)?.[1] ?? 0;
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

export class Plot {
  #readout = svg("text", { class: "readout", y: 10, "text-anchor": "end" });
  #timer = 0;
  /** @type {Set<Curve>} */
  #unsaved = new Set();
  /** @type {Map<Curve, {line: SVGElement, handles: SVGElement[], caption: SVGElement}>} */
  #drawn = new Map();

  /**
   * @param {Curve[]} curves
   * @param {Axis} x
   * @param {Axis} y
   * @param {number} width In pixels.
   */
  constructor(curves, x, y, width) {
    this.curves = curves.map((curve) => ({ ...curve, points: structuredClone(curve.points) }));
    this.x = x;
    this.y = y;
    this.width = width;
    this.element = on(svg("svg", { class: "plot", viewBox: `0 0 ${width} ${HEIGHT}` }), {
      dblclick: (event) => this.#addAt(event),
    });
    this.#draw();
  }

  /** @param {number} x */
  #left(x) {
    return MARGIN.left + this.x.share(x) * (this.width - MARGIN.left - MARGIN.right);
  }

  /** @param {number} y */
  #top(y) {
    return MARGIN.top + (1 - this.y.share(y)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Point}
   */
  #pointAt(event) {
    const box = this.element.getBoundingClientRect();
    const scale = this.width / box.width;
    const left = (event.clientX - box.left) * scale - MARGIN.left;
    const top = (event.clientY - box.top) * scale - MARGIN.top;
    return [
      this.x.value(left / (this.width - MARGIN.left - MARGIN.right)),
      this.y.value(1 - top / (HEIGHT - MARGIN.top - MARGIN.bottom)),
    ];
  }

  #draw() {
    const [right, bottom] = [this.width - MARGIN.right, HEIGHT - MARGIN.bottom];
    const columns = this.x.ticks.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${this.#left(tick)} ${MARGIN.top}V${bottom}` }),
      svg("text", { x: this.#left(tick), y: HEIGHT - 5, "text-anchor": "middle" }, label(tick)),
    ]);
    const rows = this.y.ticks.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${MARGIN.left} ${this.#top(tick)}H${right}` }),
      svg(
        "text",
        { x: MARGIN.left - 7, y: this.#top(tick) + 3, "text-anchor": "end" },
        label(tick),
      ),
    ]);
    const groups = this.curves.map((curve) => {
      const line = svg("path", "line");
      const handles = curve.points.map((_, index) => this.#handle(curve, index));
      // Layers often start at one point, so each can be taken by its name too.
      const caption = on(svg("text", "name", curve.isOnset && curve.name), {
        pointerdown: (down) => curve.save && this.#grab(curve, 0, handles[0], down),
      });
      this.#drawn.set(curve, { line, handles, caption });
      this.#place(curve);
      return svg("g", `colour-${curve.colour % 6}`, line, caption, handles);
    });
    fill(this.element, columns, rows, groups, set(this.#readout, { x: right }));
  }

  /** @param {Curve} curve */
  #place(curve) {
    const { points, name } = curve;
    const drawn = this.#drawn.get(curve);
    if (!drawn) return;
    // Sampled, because what is straight in hertz is bent on an axis of octaves.
    const samples = Array.from({ length: 101 }, (_, index) => this.x.value(index / 100));
    const xs = [...samples, ...points.map(([x]) => x)].sort((a, b) => a - b);
    const shown = curve.isOnset ? xs.filter((x) => x >= points[0][0]) : xs;
    const path = shown.map((x) => `${this.#left(x)} ${this.#top(valueAt(points, x))}`);
    set(drawn.line, { d: `M${path.join("L")}` });
    const before = this.curves.slice(0, this.curves.indexOf(curve));
    const alike = before.filter((other) => `${other.points}` === `${points}`);
    const indent = alike.reduce((sum, other) => sum + 7 * other.name.length + 10, 10);
    set(drawn.caption, { x: this.#left(points[0][0]) + indent, y: this.#top(points[0][1]) - 4 });
    points.forEach(([x, y], index) => {
      const place = { cx: this.#left(x), cy: this.#top(y) };
      set(drawn.handles[index], { ...place, "aria-label": name, "aria-valuetext": `${y} at ${x}` });
    });
  }

  /**
   * @param {Curve} curve
   * @param {number} index
   */
  #handle(curve, index) {
    if (!curve.save) return svg("circle", { r: 2.5 });
    const attributes = { class: "point", r: 4.5, role: "slider", tabindex: 0 };
    const handle = svg("circle", { ...attributes, "data-focus": `${curve.id} ${index}` });
    const read = () => this.#read(curve, index);
    return on(handle, {
      focus: read,
      pointerenter: read,
      blur: () => fill(this.#readout),
      keydown: (event) => this.#press(curve, index, event),
      pointerdown: (down) => this.#grab(curve, index, handle, down),
      dblclick: (event) => {
        event.stopPropagation();
        this.#remove(curve, index);
      },
    });
  }

  /**
   * @param {Curve} curve
   * @param {number} index
   * @param {SVGElement} handle
   * @param {PointerEvent} down On the handle, or on its name.
   */
  #grab(curve, index, handle, down) {
    const box = handle.getBoundingClientRect();
    const start = curve.points[index];
    let [isAcross, isUp] = [false, false];
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [right, below] = [event.clientX - down.clientX, event.clientY - down.clientY];
      // A hand that trembles changes nothing, and a straight drag only one number.
      isAcross ||= Math.abs(right) > 2;
      isUp ||= Math.abs(below) > 2;
      const [clientX, clientY] = [box.x + box.width / 2 + right, box.y + box.height / 2 + below];
      const [x, y] = this.#pointAt({ clientX, clientY });
      if (isAcross || isUp)
        this.#move(curve, index, [isAcross ? x : start[0], isUp ? y : start[1]]);
    };
    drag(handle, down, follow, () => this.#save());
  }

  /**
   * @param {Curve} curve
   * @param {number} index
   */
  #read(curve, index) {
    const [x, y] = curve.points[index];
    fill(this.#readout, `${curve.name}: ${y} at ${x}`);
  }

  /**
   * A point cannot pass its neighbours, so x keeps rising.
   * @param {Curve} curve
   * @param {number} index
   * @param {Point} to
   */
  #move(curve, index, [x, y]) {
    const [before, after] = [curve.points[index - 1], curve.points[index + 1]];
    if (before && x <= before[0]) x = this.x.nudge(before[0], 1);
    if (after && x >= after[0]) x = this.x.nudge(after[0], -1);
    if (before && x <= before[0]) x = curve.points[index][0];
    curve.points[index] = [x, y];
    this.#unsaved.add(curve);
    setBusy(this.element, true);
    this.#place(curve);
    this.#read(curve, index);
  }

  #save() {
    clearTimeout(this.#timer);
    setBusy(this.element, false);
    for (const curve of this.#unsaved) curve.save?.(structuredClone(curve.points));
    this.#unsaved.clear();
  }

  /**
   * @param {Curve} curve
   * @param {Point[]} points
   * @param {number} focused
   */
  #reshape(curve, points, focused) {
    curve.points = points;
    this.#draw();
    focusOn(this.element, `${curve.id} ${focused}`);
    this.#unsaved.add(curve);
    this.#save();
  }

  /**
   * @param {Curve} curve
   * @param {Point} point
   */
  #add(curve, point) {
    if (curve.isOnset || curve.points.some(([x]) => x === point[0])) return;
    const points = [...curve.points, point].sort((a, b) => a[0] - b[0]);
    this.#reshape(curve, points, points.indexOf(point));
  }

  /**
   * Adds a point to the nearest curve.
   * @param {MouseEvent} event
   */
  #addAt(event) {
    const [x, y] = this.#pointAt(event);
    const away = (/** @type {Curve} */ curve) => Math.abs(valueAt(curve.points, x) - y);
    const [nearest] = this.curves.filter((curve) => curve.save).sort((a, b) => away(a) - away(b));
    if (nearest) this.#add(nearest, [x, y]);
  }

  /**
   * @param {Curve} curve
   * @param {number} index
   */
  #remove(curve, index) {
    if (curve.points.length < 2) return;
    this.#reshape(curve, curve.points.toSpliced(index, 1), Math.max(index - 1, 0));
  }

  /**
   * @param {Curve} curve
   * @param {number} index
   * @param {KeyboardEvent} event
   */
  #press(curve, index, event) {
    if (event.ctrlKey || event.metaKey) return;
    const [x, y] = curve.points[index];
    const far = event.shiftKey ? 10 : 1;
    const across = { ArrowLeft: -far, ArrowRight: far }[event.key];
    const up = { ArrowDown: -far, ArrowUp: far }[event.key];
    if (across || up) {
      this.#move(curve, index, [
        across ? this.x.nudge(x, across) : x,
        up ? this.y.nudge(y, up) : y,
      ]);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#save(), SETTLE);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.#remove(curve, index);
    } else if (event.key === "Enter" || event.key === "Insert") {
      const next = curve.points[index + 1];
      const at = next ? tidy((x + next[0]) / 2) : this.x.nudge(x, 10);
      this.#add(curve, [at, Number(valueAt(curve.points, at).toPrecision(4))]);
    } else {
      return;
    }
    event.preventDefault();
  }
}
