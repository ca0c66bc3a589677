// What there is to pick: each sound, and a glob for each family of numbered files.

import { fold } from "../ui/format.js";

/**
 * @typedef {object} Choice
 * @property {string[]} play As `play` names it.
 * @property {string[]} sounds What that stands for.
 * @property {string} words For searches.
 * @property {boolean} [isNew]
 */

/** @type {(play: string[], sounds?: string[]) => Choice} */
const choice = (play, sounds = play) => ({ play, sounds, words: fold(play.join(" ")) });

/**
 * `far_1.ogg` and `far_2.ogg` come after `far_*.ogg`, unless that would take in other files.
 * @param {string[]} sounds
 */
export function choices(sounds) {
  /** @param {string} sound */
  const globOf = (sound) => sound.replace(/\d+(\.[^./]+)$/, "*$1");
  /** @type {Map<string, string[]>} */
  const families = new Map();
  for (const sound of sounds) {
    if (!families.get(globOf(sound))?.push(sound)) families.set(globOf(sound), [sound]);
  }
  const sorted = sounds.toSorted();
  const places = new Map(sorted.map((sound, at) => [sound, at]));
  return sounds.flatMap((sound) => {
    const glob = globOf(sound);
    const family = families.get(glob) ?? [];
    if (family.length < 2 || family[0] !== sound) return [choice([sound])];
    const [start, end] = glob.split("*");
    // All that start alike stand together.
    let [at, fitting] = [places.get(sound) ?? 0, 0];
    while (sorted[at - 1]?.startsWith(start)) at--;
    for (; sorted[at]?.startsWith(start) && fitting <= family.length; at++) {
      if (sorted[at].endsWith(end) && !sorted[at].includes("/", start.length)) fitting++;
    }
    return [...(fitting === family.length ? [choice([glob], family)] : []), choice([sound])];
  });
}

/**
 * Those that have just been added: all of them as variations, and then each.
 * @param {string[]} sounds
 */
export function newChoices(sounds) {
  const all = [...(sounds.length > 1 ? [sounds] : []), ...sounds.map((sound) => [sound])];
  return all.map((play) => ({ ...choice(play), isNew: true }));
}
