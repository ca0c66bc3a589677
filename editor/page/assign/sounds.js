// What there is to pick: each sound, and a glob for each family of numbered files.

/**
 * @typedef {object} Choice
 * @property {string} play As `play` names it.
 * @property {string[]} sounds What that stands for.
 */

/**
 * `far_1.ogg` and `far_2.ogg` come after `far_*.ogg`, unless that would take in other files.
 * @param {string[]} sounds
 * @returns {Choice[]}
 */
export function choices(sounds) {
  /** @param {string} sound */
  const globOf = (sound) => sound.replace(/\d+(\.[^./]+)$/, "*$1");
  /** @type {Map<string, string[]>} */
  const families = new Map();
  for (const sound of sounds) {
    if (!families.get(globOf(sound))?.push(sound)) families.set(globOf(sound), [sound]);
  }
  return sounds.flatMap((sound) => {
    const [glob, single] = [globOf(sound), { play: sound, sounds: [sound] }];
    const family = families.get(glob) ?? [];
    if (family.length < 2 || family[0] !== sound) return [single];
    const [start, end] = glob.split("*");
    const fits = (/** @type {string} */ other) =>
      other.startsWith(start) && other.endsWith(end) && !other.includes("/", start.length);
    const isExact = sounds.filter(fits).length === family.length;
    return isExact ? [{ play: glob, sounds: family }, single] : [single];
  });
}
