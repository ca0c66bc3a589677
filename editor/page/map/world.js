// What the map shows, kept up to date: the geometry, the level's things, and the voices.

import { api } from "../api.js";
import { namesIn } from "../state/catalog.js";
import { edition, perEdition } from "../state/connection.js";
import { isSaving, refusals } from "../state/edits.js";
import { thingsIn } from "./things.js";

/** @import { Point, WorldMap } from "../protocol.js" */
/** @import { Place } from "./camera.js" */
/** @import { Thing } from "./things.js" */
/** @typedef {WorldMap["voices"][number] & {strength: number, seenAt: number}} Mark A voice; it fades once it has ended. */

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

export class World {
  /** @type {WorldMap | undefined} None while a level is shown that the engine does not have. */
  live;
  geometry = { edition: "", triangles: /** @type {number[]} */ ([]), total: 0 };
  /** @type {Place[]} */
  corners = [];
  /** @type {Map<string, Mark>} */
  marks = new Map();
  /** The level that its user has chosen, in place of the game's. */
  chosen = "";
  level = "";
  /** While a thing is dragged, the file has no say in where it is. */
  isHeld = false;
  /** @type {Thing[]} */
  #written = [];
  /** @type {Thing[] | undefined} */
  #fetched;
  #answeredAt = -Infinity;
  #wasBacklog = false;

  /** A level of a pack's, or of an embedded catalog, is known only to the engine. */
  get things() {
    if (this.#written.length || !this.live) return this.#written;
    const zones = this.live.zones.map(({ name, low, high }) => ({
      kind: "zone",
      name,
      points: [low, high],
    }));
    const portals = this.live.portals.map(({ name, at }) => ({
      kind: "portal",
      name,
      points: [at],
    }));
    return [...zones, ...portals].map(
      (thing) => /** @type {Thing} */ ({ ...thing, id: `${thing.kind} ${thing.name}` }),
    );
  }

  #refresh = perEdition(
    async () => {
      this.#fetched = this.level ? thingsIn(await api.tables({ level: this.level })) : [];
    },
    () => `${this.level} ${refusals.value}`,
  );

  /**
   * Says whether it is so new that it should be framed anew.
   * @param {Point | undefined} from The place whose way to the listener is wanted.
   */
  async poll(from) {
    const map = await api.map(from);
    const levels = namesIn("level");
    const before = `${this.corners} ${this.level} ${this.#written.length > 0}`;
    if (!levels.includes(this.chosen)) this.chosen = "";
    this.level = this.chosen || (map.level ?? (map.status.game ? "" : (levels[0] ?? "")));
    this.live =
      this.level === (map.level ?? "") && (map.status.game || map.level) ? map : undefined;
    await this.#refresh();
    const isCurrent = this.#fetched?.every(
      ({ seen }) => seen && seen.revision >= map.status.revision,
    );
    if (this.#fetched && !this.isHeld && !isSaving() && (isCurrent || map.status.problem)) {
      [this.#written, this.#fetched] = [this.#fetched, undefined];
    }
    const wanted = this.live
      ? `${map.status.run} ${map.geometry}`
      : `${edition.value} ${this.level}`;
    if (wanted !== this.geometry.edition) {
      const geometry = await api
        .geometry(this.live ? undefined : this.level)
        .catch(() => undefined);
      if (geometry) this.geometry = { edition: wanted, ...geometry };
      this.corners = cornersOf(this.geometry.triangles);
    }
    const isFirst = this.#follow(this.live?.voices ?? []);
    return {
      status: map.status,
      isNew: isFirst || before !== `${this.corners} ${this.level} ${this.#written.length > 0}`,
    };
  }

  /** @param {WorldMap["voices"]} voices Says whether they are the first after a time away. */
  #follow(voices) {
    const seenAt = performance.now();
    // After a time away, the answer has every voice that came and went meanwhile.
    const isBacklog = seenAt - this.#answeredAt > AFTERGLOW && !this.#wasBacklog;
    const isFirst = this.#wasBacklog;
    [this.#answeredAt, this.#wasBacklog] = [seenAt, isBacklog];
    for (const voice of isBacklog ? [] : voices) {
      this.marks.set(`${voice.serial} ${voice.sound}`, { ...voice, strength: 1, seenAt });
    }
    for (const [key, mark] of this.marks) {
      mark.strength = 1 - (seenAt - mark.seenAt) / AFTERGLOW;
      if (mark.strength <= 0 || (mark.strength < 1 && this.marks.size > MOST_MARKS))
        this.marks.delete(key);
    }
    return isFirst;
  }

  /** @returns {Place[]} All that a map which fits should show. */
  get places() {
    const points = [
      ...this.things.flatMap((thing) => thing.points),
      ...(this.live?.listeners.map(({ at }) => at) ?? []),
    ];
    /** @type {Place[]} */
    const places = [...this.corners, ...points.map(([x, , z]) => /** @type {Place} */ ([x, z]))];
    for (const { at, min } of this.marks.values()) {
      places.push([at[0] - min, at[2] - min], [at[0] + min, at[2] + min]);
    }
    return places;
  }
}
