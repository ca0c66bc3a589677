// Copies files into the catalog. One that is refused holds up no other, and all are one step of undo.

import { soundRow } from "../form/waveform.js";
import { newGesture, upload } from "../state/edits.js";
import { deselect, explained } from "../state/selection.js";
import { Signal } from "../state/signal.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { complain, tell } from "../ui/toast.js";

/** @typedef {{path: string, file: File}} Incoming Its path is its name, after any folders that came with it. */

export const EXTENSIONS = ["wav", "aif", "aiff", "flac", "ogg", "oga", "opus", "mp3"];
const MOST_CAUSES = 5;

/** The sounds that came in last. */
export const added = new Signal(/** @type {string[]} */ ([]));

/** @param {string[]} sounds With no event to assign them to. */
function showApart(sounds) {
  const rows = sounds.slice(0, 200).map(soundRow);
  const hint = h("p", "note dim", "Select an event, and they are at the top of Assign.");
  const heading = h(
    "header",
    {},
    h("h2", {}, h("strong", {}, `Added ${count(sounds.length, "sound")}`)),
    hint,
  );
  deselect({ build: () => [heading, h("div", "cascade", h("div", "result", rows))] });
}

/**
 * They go beside the sound that the selected event has, or else into `sounds/`.
 * @param {Incoming[]} files
 */
export async function importSounds(files) {
  const beside = explained()?.cascade.sounds.find((sound) => /^[^.].*\//.test(sound));
  const [folder, gesture] = [beside?.replace(/\/[^/]*$/, "") ?? "sounds", newGesture()];
  // A folder of sounds also holds what other programs keep beside them.
  const isMeant = (/** @type {Incoming} */ { path }) =>
    !path.includes("/") ||
    (!/(^|\/)\./.test(path) && EXTENSIONS.some((own) => path.toLowerCase().endsWith(`.${own}`)));
  const [sounds, causes] = /** @type {string[][]} */ ([[], []]);
  for (const { path, file } of files.filter(isMeant)) {
    try {
      sounds.push(await upload(file, `${folder}/${path}`, gesture));
    } catch (error) {
      causes.push(error instanceof Error ? error.message : `${error}`);
    }
  }
  if (sounds.length) added.value = sounds;
  if (sounds.length && !explained()) showApart(sounds);
  const others = files.length - sounds.length - causes.length;
  const passed = others ? `, and passed over ${count(others, "other file")}` : "";
  const news = `Added ${sounds.length === 1 ? sounds[0] : count(sounds.length, "sound")}${passed}`;
  const more = causes.length > MOST_CAUSES ? [`and ${causes.length - MOST_CAUSES} more`] : [];
  if (causes.length)
    complain([`${news}. Refused:`, ...causes.slice(0, MOST_CAUSES), ...more].join("\n"));
  else if (sounds.length) tell(news);
  else complain("There is no sound file in that.");
}
