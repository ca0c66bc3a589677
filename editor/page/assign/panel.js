// Assign: choose whom a sound is for, then pick one or drop a file in.

import { waveform } from "../form/waveform.js";
import { playSound } from "../state/audition.js";
import { catalog, isSound } from "../state/catalog.js";
import { isReadOnly, status } from "../state/connection.js";
import { edit } from "../state/edits.js";
import { schemas } from "../state/schema.js";
import { explained, isControl, isPlaylist, selection } from "../state/selection.js";
import {
  hasSource,
  inheritedSource,
  isSourceKey,
  keepingSource,
  packedKeys,
  trimWarning,
  TRIMS,
} from "../state/sources.js";
import { contentOf, isTable, nameOf, tagsOf, textsOf } from "../state/tables.js";
import { h, on, say, set } from "../ui/dom.js";
import { count, fileName } from "../ui/format.js";
import { List } from "../ui/list.js";
import {
  button,
  icon,
  iconButton,
  isOn,
  matcher,
  once,
  searchField,
  toggle,
} from "../ui/widgets.js";
import { added, EXTENSIONS, importSounds } from "./importing.js";
import { Scope } from "./scope.js";
import { choices, newChoices } from "./sounds.js";

/** @import { Content, Pairs } from "../state/tables.js" */
/** @import { Choice } from "./sounds.js" */
/** @typedef {(play: string[], source: Content) => Pairs} Way How a sound joins a source. */

/** Keys that shape one particular sound, and go when another takes its place. */
const OF_THE_OLD_SOUND = ["layer", ...TRIMS];

/** @type {(source: Content) => string[]} */
const replacedIn = (source) => OF_THE_OLD_SOUND.filter((name) => name in source);

/** @type {(play: string[]) => string | string[]} */
const spelled = (play) => (play.length === 1 ? play[0] : play);

/** @type {Way} */
const replacing = (play, source) => [
  [["play"], spelled(play)],
  ...replacedIn(source).map((name) => /** @type {Pairs[0]} */ ([[name], null])),
];

/** @type {Way} */
const asVariation = (play, source) => [
  [["play"], spelled([...new Set([...textsOf(source.play), ...play])])],
];

/** @type {Way} */
function asLayer(play, source) {
  const stem = fileName(play[0]).replace(/^builtin:|[_\W]*\.\w+$/g, "");
  const base = stem.replace(/\W+/g, "_").toLowerCase() || "layer";
  const taken = Object.keys(isTable(source.layer) ? source.layer : {});
  let name = base;
  for (let number = 2; taken.includes(name); number++) name = `${base}_${number}`;
  return [[["layer", name, "play"], spelled(play)]];
}

/** @type {(choice: Choice, playing: Set<string>) => HTMLElement[]} */
function cells({ play, sounds, isNew }, playing) {
  const [folder] = /^(.*[/:])?/.exec(play[0]) ?? [""];
  const name = play.length > 1 ? play.map(fileName).join(", ") : play[0].slice(folder.length);
  const tags = h(
    "span",
    { class: "tags", title: sounds.slice(0, 30).join("\n") },
    h("span", "sound", h("span", "dim", folder), name),
    sounds.length > 1 && h("span", "mode", count(sounds.length, "variation")),
    sounds.every((sound) => playing.has(sound)) && h("span", "badge good", "in use"),
  );
  return [
    tags,
    h("span", "beside", waveform(sounds[0]), isNew && h("span", "badge accent", "new")),
  ];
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
    key: (choice) => choice.play.join("\n"),
    cells: (choice) => cells(choice, playing),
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

  /** What the chosen table inherits, and the source that it would be built on. */
  function basis() {
    const [cascade, { table, rule }] = [explained()?.cascade, scope];
    const inherited = cascade && table ? inheritedSource(cascade, table) : [];
    const own = contentOf(rule?.settings ?? []);
    return { inherited, own, source: hasSource(own) ? own : contentOf(inherited) };
  }

  /** @type {(verb: string, way: Way, play: string[] | undefined) => void} */
  function save(verb, way, play) {
    const [cascade, { table, rule, file }] = [explained()?.cascade, scope];
    if (!cascade || !table || !play) return;
    const { inherited, source: shown } = basis();
    const source = (/** @type {Content} */ content) => (hasSource(content) ? content : shown);
    const whom = table[0] === "site" ? "one site" : tagsOf(table).join(" ") || nameOf(table);
    edit(
      { table, settings: rule?.written?.settings ?? [], revision: cascade.revision },
      `${verb} ${whom}`,
      (content) => keepingSource(way(play, source(content)), content, play.length ? inherited : []),
      { file: file || undefined, caution: (pairs, content) => trimWarning(pairs, source(content)) },
    );
  }

  const assign = button("Assign", () => save("assign", replacing, list.selected?.play), {
    class: "primary",
    title: "Play this in place of what it has (Enter)",
  });
  const variation = button([icon("plus"), "Variation"], () =>
    save("vary", asVariation, list.selected?.play),
  );
  const layer = button(
    [icon("plus"), "Layer"],
    once(() => save("layer", asLayer, list.selected?.play)),
    {
      title: "Play together with what it has",
    },
  );
  const silence = button("Silence", () => save("silence", replacing, []), {
    title: "Silent on purpose: play = []",
  });
  const caution = h("span", "dim");

  /** Why no sound can be given to what is chosen. */
  function obstacle() {
    const event = explained();
    if (event && isPlaylist(event))
      return "A playlist’s tracks are in its [music] table: see Music.";
    if (event && packedKeys(event.cascade, scope.rule).some(([name]) => isSourceKey(name))) {
      return "A pack gives this table its sound. Change it in the pack’s file.";
    }
    const isFutile = event && isControl(event) && scope.table?.[0] === "site";
    return isFutile ? "This site only steers a sound: choose the site that starts it." : "";
  }

  function enable() {
    const [{ own, source }, play] = [basis(), list.selected?.play ?? []];
    // Without the schema, the keys that must be copied from a broader rule are not known.
    silence.disabled = isReadOnly() || !schemas.value || !scope.table || Boolean(obstacle());
    assign.disabled = silence.disabled || !play.length;
    const isKnown = play.every((sound) => textsOf(source.play).includes(sound));
    variation.disabled = assign.disabled || !("play" in source) || isKnown;
    variation.title =
      "layer" in source && !("play" in source)
        ? "It has only layers: add the variation to one of them, in Inspect"
        : "Take turns with what it has (+)";
    layer.disabled = assign.disabled || !hasSource(source);
    browse.disabled = isReadOnly();
    const lost = replacedIn(own);
    say(
      caution,
      obstacle() || (lost.length ? `Assign and Silence remove its ${lost.join(", ")}.` : ""),
    );
  }

  /** @type {string[]} Those that were added, and have not been undone. */
  let fresh = [];
  function filter() {
    const matches = matcher(search.value);
    const older = all.filter(({ play }) => !fresh.includes(play[0]));
    const shown = [...newChoices(fresh), ...older].filter(({ words }) => matches(words));
    list.setItems(shown, "No sound matches. Drop a file here to add it.");
    enable();
  }

  const scope = new Scope(enable);
  const search = searchField("Search sounds", filter, () => list.enter());
  const preview = toggle("Preview", () => {}, { title: "Play each sound as it is selected" });
  set(preview, { "aria-pressed": true });
  const accept = EXTENSIONS.map((extension) => `.${extension}`).join();
  const picker = on(h("input", { type: "file", multiple: true, hidden: true, accept }), {
    async change() {
      await importSounds([...(picker.files ?? [])].map((file) => ({ path: file.name, file })));
      picker.value = "";
    },
  });
  const browse = iconButton("upload", "Add sound files, or drop them here", () => picker.click());

  let [version, addedAt] = ["", 0];
  catalog.watch(({ sounds, soundsVersion, revision }) => {
    if (version === soundsVersion) return;
    [version, all] = [soundsVersion, choices(sounds)];
    if (revision >= addedAt) fresh = added.value.filter(isSound);
    filter();
    list.refresh();
  });
  added.watch((sounds) => {
    [fresh, addedAt, search.value] = [sounds, status.value?.revision ?? 0, ""];
    filter();
    list.reveal(sounds.join("\n"));
    list.element.scrollTop = 0;
    list.element.focus();
    enable();
  });
  for (const signal of [status, schemas]) signal.watch(enable);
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
  };
}
