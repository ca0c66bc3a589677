// Assign: choose whom a sound is for, then pick one or drop a file in.

import { playSound } from "../state/audition.js";
import { catalog, tagsOf } from "../state/catalog.js";
import { isReadOnly, status } from "../state/connection.js";
import { edit, upload } from "../state/edits.js";
import { explained, isControl, isPlaylist, selection } from "../state/selection.js";
import { h, on, say, set } from "../ui/dom.js";
import { count, fileName } from "../ui/format.js";
import { List } from "../ui/list.js";
import { button, icon, iconButton, isOn, matcher, searchField, toggle } from "../ui/widgets.js";
import { Scope } from "./scope.js";
import { choices } from "./sounds.js";
import { waveform } from "./waveform.js";

/** @import { Rule, Value } from "../protocol.js" */
/** @import { Choice } from "./sounds.js" */
/** @typedef {[key: string[], value: Value | null][]} Pairs */

/** Keys that shape one particular sound, and go when another takes its place. */
const OF_THE_OLD_SOUND = ["layer", "offset", "length", "loop_region"];

const SOURCE_KEYS = ["play", "pick", "play_on_stop", "stream", ...OF_THE_OLD_SOUND];

/** @type {(rule: Rule | undefined, name: string) => Rule["settings"]} */
const under = (rule, name) => rule?.settings.filter(({ key }) => key[0] === name) ?? [];

/** @type {(rule: Rule | undefined) => string[]} */
const replacedIn = (rule) => OF_THE_OLD_SOUND.filter((name) => under(rule, name).length);

/** @type {(play: Value, rule: Rule | undefined) => Pairs} */
const replacing = (play, rule) => [
  [["play"], play],
  ...replacedIn(rule).map((name) => /** @type {Pairs[0]} */ ([[name], null])),
];

/** @type {(play: string, rule: Rule | undefined) => Pairs} */
const asVariation = (play, rule) => [
  [["play"], [...new Set([under(rule, "play")[0]?.value ?? [], play].flat())]],
];

/** @type {(play: string, rule: Rule | undefined) => Pairs} */
function asLayer(play, rule) {
  const stem = fileName(play).replace(/^builtin:|[_\W]*\.\w+$/g, "");
  const base = stem.replace(/\W+/g, "_").toLowerCase() || "layer";
  const taken = under(rule, "layer").map(({ key }) => key[1]);
  let name = base;
  for (let number = 2; taken.includes(name); number++) name = `${base}_${number}`;
  return [[["layer", name, "play"], play]];
}

export function assignPanel() {
  /** @type {Choice[]} */
  let all = [];
  /** @type {Set<string>} */
  let playing = new Set();
  let auditions = 0;
  /** @param {Choice} choice */
  const audition = ({ sounds }) => playSound(sounds[auditions++ % sounds.length]);

  /** @type {List<Choice>} */
  const list = new List({
    label: "Sounds",
    key: (choice) => choice.play,
    cells: ({ play, sounds }) => [
      h(
        "span",
        { class: "tags", title: sounds.join("\n") },
        h(
          "span",
          "sound",
          h("span", "dim", /^(.*[/:])?/.exec(play)?.[0]),
          play.replace(/^.*[/:]/, ""),
        ),
        sounds.length > 1 && h("span", "mode", count(sounds.length, "variation")),
        sounds.every((sound) => playing.has(sound)) && h("span", "badge good", "in use"),
      ),
      waveform(sounds[0]),
    ],
    select(choice) {
      enable();
      if (isOn(preview)) audition(choice);
    },
    activate: () => assign.click(),
    press(choice, key) {
      if (key === " ") audition(choice);
      else if (key === "+") variation.click();
      else return false;
      return true;
    },
  });

  /** @type {(verb: string, pairs: Pairs) => void} */
  function save(verb, pairs) {
    const [cascade, { table, file }] = [explained()?.cascade, scope];
    if (!cascade || !table) return;
    const whom = tagsOf(table).join(" ") || "one site";
    const changes = pairs.map(([key, value]) => ({ table, key, value }));
    edit({
      label: `${verb} ${whom}`,
      changes,
      revision: cascade.revision,
      file: file || undefined,
    });
  }

  /** @type {(verb: string, make: typeof asLayer) => () => void} */
  const withChoice = (verb, make) => () => {
    if (!list.selected) return;
    const { basis, rule } = scope;
    const pairs = make(list.selected.play, basis);
    // Source keys travel together, so a table that takes over needs its own copy of the rest.
    const kept = (basis === rule ? [] : (basis?.settings ?? []))
      .filter(({ key }) => SOURCE_KEYS.includes(key[0]))
      .filter(({ key }) => !pairs.some(([changed]) => `${changed}` === key[0]))
      .map(({ key, value }) => /** @type {Pairs[0]} */ ([key, value]));
    save(verb, [...pairs, ...kept]);
  };
  const assign = button("Assign", withChoice("assign", replacing), {
    class: "primary",
    title: "Play this in place of what it has (Enter)",
  });
  const variation = button([icon("plus"), "Variation"], withChoice("vary", asVariation), {
    title: "Take turns with what it has (+)",
  });
  const layer = button([icon("plus"), "Layer"], withChoice("layer", asLayer), {
    title: "Play together with what it has",
  });
  const silence = button("Silence", () => save("silence", replacing([], scope.rule)), {
    title: "Silent on purpose: play = []",
  });
  const caution = h("span", "dim");

  /** Why no sound can be given to what is chosen. */
  function obstacle() {
    const event = explained();
    if (event && isPlaylist(event)) return "A playlist’s tracks are in its [music] table.";
    const isFutile = event && isControl(event) && scope.table?.[0] === "site";
    return isFutile ? "This site only steers a sound: choose the site that starts it." : "";
  }

  function enable() {
    const { table, rule, basis } = scope;
    const variations = under(basis, "play").map(({ value }) => [value].flat());
    silence.disabled = isReadOnly() || !table || Boolean(obstacle());
    assign.disabled = silence.disabled || !list.selected;
    variation.disabled = assign.disabled || (variations[0]?.includes(list.selected?.play) ?? true);
    layer.disabled = assign.disabled || !(variations.length || under(basis, "layer").length);
    browse.disabled = isReadOnly();
    const lost = replacedIn(rule);
    say(caution, obstacle() || (lost.length ? `Assign removes its ${lost.join(", ")}.` : ""));
  }

  function filter() {
    const matches = matcher(search.value);
    const shown = all.filter(({ play }) => matches(play.toLowerCase()));
    list.setItems(shown, "No sound matches. Drop a file here to add it.");
    enable();
  }

  /**
   * Adds files to the catalog, beside the sound that the event has, and selects the last.
   * @param {File[]} files
   */
  async function add(files) {
    const beside = explained()?.cascade.sounds.find((sound) => /^[^.].*\//.test(sound));
    const folder = beside?.replace(/\/[^/]*$/, "") ?? "sounds";
    for (const file of files) {
      const added = await upload(file, folder);
      if (!added) return;
      search.value = "";
      if (!all.some(({ play }) => play === added.sound)) {
        all = [{ play: added.sound, sounds: [added.sound] }, ...all];
      }
      filter();
      list.reveal(added.sound);
      list.enter();
      enable();
    }
  }

  const scope = new Scope(enable);
  const search = searchField("Search sounds", filter, () => list.enter());
  const preview = toggle("Preview", () => {}, { title: "Play each sound as it is selected" });
  set(preview, { "aria-pressed": true });
  const accept = ".wav,.aif,.aiff,.flac,.ogg,.oga,.mp3";
  const picker = on(h("input", { type: "file", multiple: true, hidden: true, accept }), {
    change: () => add([...(picker.files ?? [])]).then(() => (picker.value = "")),
  });
  const browse = iconButton("upload", "Add sound files, or drop them here", () => picker.click());

  catalog.watch(({ sounds }) => {
    all = choices(sounds);
    filter();
  });
  status.watch(enable);
  selection.watch(() => {
    const event = explained();
    if (!event) return;
    playing = new Set(event.cascade.sounds);
    scope.show(event);
    list.refresh();
  });

  return {
    name: "Assign",
    element: h(
      "section",
      "view assign",
      scope.element,
      h("div", "toolbar", search, preview, browse, picker),
      list.element,
      h("div", "toolbar actions", assign, variation, layer, silence, caution),
    ),
    focus: () => search.select(),
    add,
  };
}
