// Numbers and names as people read them.

const WHOLE = new Intl.NumberFormat("en");

/** @param {number} number */
export function whole(number) {
  return WHOLE.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Without the noise of binary fractions: 0.1 + 0.2 is 0.3.
 * @param {number} number
 */
export function tidy(number) {
  return Number(number.toPrecision(10)) + 0;
}

/** @param {number} gain An amplitude, where 1 is full scale. */
export function toDecibels(gain) {
  return 20 * Math.log10(gain);
}

/** @param {number} level In decibels. */
export function decibels(level) {
  return level > -100 ? level.toFixed(1).replace(/^-(0\.0)$/, "$1") : "-∞";
}

/** @param {number} frequency With no unit: 440, 1.2k. */
export function hertz(frequency) {
  const round = Number(frequency.toPrecision(3));
  return round >= 1000 ? `${tidy(round / 1000)}k` : `${round}`;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {number} time */
export function seconds(time) {
  if (time < 60) return `${time.toFixed(time < 10 ? 2 : 1)} s`;
  return `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
}

/** @param {number} size */
export function bytes(size) {
  return size < 2 ** 20 ? `${Math.ceil(size / 1024)} KiB` : `${(size / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {string} text Without case and accents, for searches. */
export function fold(text) {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
}

/** @param {string} path */
export function fileName(path) {
  return path.split(/[\\/]/).at(-1) ?? path;
}

/**
 * The last two parts of a Rust path, which tell most items apart.
 * @param {string} item
 */
export function shortItem(item) {
  return item.split("::").slice(-2).join("::");
}

/**
 * A key as TOML spells it.
 * @param {string} key
 */
export function tomlKey(key) {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

/**
 * A value as TOML spells it.
 * @param {unknown} value
 * @returns {string}
 */
export function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, each]) => `${tomlKey(key)} = ${toml(each)}`);
  return `{ ${pairs.join(", ")} }`;
}
