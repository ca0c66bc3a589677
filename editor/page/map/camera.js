// Which part of the world the map shows. X runs to the right, and −Z up.

/** @typedef {[x: number, z: number]} Place */

export class Camera {
  /** @type {Place} */
  centre = [0, 0];
  /** Pixels to a unit of the game. */
  scale = 10;
  width = 0;
  height = 0;

  /** @type {(x: number, z: number) => [left: number, top: number]} */
  toScreen = (x, z) => [
    this.width / 2 + (x - this.centre[0]) * this.scale,
    this.height / 2 + (z - this.centre[1]) * this.scale,
  ];

  /** @type {(left: number, top: number) => Place} */
  toWorld = (left, top) => [
    this.centre[0] + (left - this.width / 2) / this.scale,
    this.centre[1] + (top - this.height / 2) / this.scale,
  ];

  /** @type {(right: number, down: number) => void} In pixels. */
  pan = (right, down) => {
    this.centre = this.toWorld(this.width / 2 + right, this.height / 2 + down);
  };

  /**
   * Keeps in place what is under this pixel.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const fixed = this.toWorld(left, top);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-6), 1e5);
    const [movedLeft, movedTop] = this.toScreen(...fixed);
    this.pan(movedLeft - left, movedTop - top);
  }

  /**
   * Shows all these places. It stays where it is while they are in view and fill enough of it, so
   * that the map does not shake with every sound.
   * @param {Place[]} places
   * @param {boolean} isForced
   */
  frame(places, isForced) {
    if (!places.length || !this.width || !this.height) return;
    const [xs, zs] = [places.map(([x]) => x), places.map(([, z]) => z)];
    const [left, right, top, bottom] = [xs, zs].flatMap((all) => [
      Math.min(...all),
      Math.max(...all),
    ]);
    const tightest = Math.min(this.width / (right - left), this.height / (bottom - top));
    const scale = isFinite(tightest) ? 0.8 * tightest : this.scale;
    const [[x0, y0], [x1, y1]] = [this.toScreen(left, top), this.toScreen(right, bottom)];
    const isInView = x0 >= 0 && y0 >= 0 && x1 <= this.width && y1 <= this.height;
    if (!isForced && isInView && scale < 4 * this.scale) return;
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.scale = scale;
  }
}
