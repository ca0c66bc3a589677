// The details of the selected event: what it is, what to do with its site, and Assign or Inspect.

import { assignPanel } from "../assign/panel.js";
import { importSounds } from "../assign/importing.js";
import { outcomeBadge, tally } from "../feed/outcomes.js";
import { inspectPanel } from "../inspect/panel.js";
import { playSelection, stopAudition } from "../state/audition.js";
import { heaviestFirst, registry } from "../state/catalog.js";
import { isReadOnly } from "../state/connection.js";
import { editsSettled, isSaving, saves } from "../state/edits.js";
import {
  awaitsTags,
  explained,
  lacksSound,
  select,
  selectedRow,
  selection,
  selectionSettled,
  speakerOf,
} from "../state/selection.js";
import { coalesced, sleep } from "../state/signal.js";
import { levelOf, nameOf, parseTags } from "../state/tables.js";
import { ask } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { isPointerDown, redraw } from "../ui/redraw.js";
import { Tabs } from "../ui/tabs.js";
import { button, chips, icon, iconButton, isOn, toggle } from "../ui/widgets.js";
import { flag, retag, revert, revertTags, unflag } from "./site.js";

/** @import { Cascade } from "../protocol.js" */
/** @import { Explained } from "../state/selection.js" */

/** Milliseconds with no edit after which Auto plays. */
const REST = 150;

/**
 * @param {string} text
 * @param {() => void} click
 */
const link = (text, click) =>
  !isReadOnly() && button(text, click, { class: "link", "data-focus": text });

/** @param {Explained["subject"]} subject */
function tryTags(subject) {
  const question = {
    title: "Tags at run time",
    hint: "See, hear and assign this site as if it fired with these tags.",
    value: subject.with?.join(" "),
    words: Object.keys(registry.value.weights).sort(heaviestFirst).reverse(),
    verb: "Try",
  };
  ask(question, (text) => select({ ...subject, with: parseTags(text) }));
}

/** @param {Explained} event */
function facts(event) {
  const { subject, cascade } = event;
  const { site, tags } = cascade;
  const around = (subject.around ?? []).filter((tag) => !tags.includes(tag));
  const speaker = speakerOf(cascade);
  const title = h(
    "h2",
    {},
    speaker && [h("span", "dim", "speaker"), h("strong", {}, nameOf(speaker))],
    speaker && h("span", "dim", `in ${levelOf(speaker)}`),
    chips(tags),
    site && site.mode !== "once" && h("span", "mode", site.mode),
    around.length > 0 && [h("span", "dim", "in"), ...chips(around, "around")],
    lacksSound(event) && h("span", "badge bad", "no sound"),
    site && h("span", { class: "place", title: `Site ${site.id}` }, site.name ?? site.id),
  );
  if (!site) return [title];
  const { item, file, line, written } = site;
  return [
    title,
    h("p", "where", h("span", "item", item), h("span", {}, `${file}:${line}`)),
    (awaitsTags(event) || (!subject.around && subject.with)) &&
      h(
        "p",
        "note dim",
        h("span", {}, "Its sound depends on tags that the game adds as it fires."),
        button("Try some", () => tryTags(subject), { class: "link", "data-focus": "try" }),
      ),
    written &&
      h(
        "p",
        "note accent",
        icon("tag"),
        h("span", {}, `Retagged from ${written.join(" ")}`),
        link("Revert tags", () => revertTags(cascade)),
      ),
    site.flag !== null &&
      h(
        "p",
        "note warn",
        icon("flag"),
        h("span", {}, site.flag),
        link("Unflag", () => unflag(cascade)),
      ),
  ];
}

export function eventPanel() {
  const [assign, inspect] = [assignPanel(), inspectPanel()];
  const tabs = new Tabs("Details", [assign, inspect]);
  const [about, outcomes] = [h("div", "facts"), h("p", "tally")];

  /** @type {(act: (cascade: Cascade) => void) => () => Promise<void>} */
  const onSite = (act) => async () => {
    await selectionSettled();
    const cascade = explained()?.cascade;
    if (cascade?.site && !isReadOnly()) act(cascade);
  };
  const siteButtons = [
    button("Retag", onSite(retag), { title: "Give this site other tags (T)" }),
    button("Flag", onSite(flag), { title: "Leave a note for the programmer (F)" }),
    button("Revert", onSite(revert), { title: "Remove this site’s whole override" }),
  ];
  const replay = toggle("Auto", () => {}, { title: "Play the event after each edit" });
  const strip = h(
    "div",
    "toolbar tabbed",
    tabs.element,
    h(
      "span",
      "joined",
      button([icon("play"), "Play"], () => playSelection(true), {
        title: "Audition this event (Space)",
      }),
      iconButton("stop", "Stop the audition (S)", stopAudition, { class: null }),
      replay,
    ),
    h("span", "joined", siteButtons),
  );
  const element = h(
    "div",
    "body",
    h("header", {}, about, outcomes),
    strip,
    assign.element,
    inspect.element,
  );

  /** @type {Explained["subject"] | undefined} */
  let shown;
  function draw() {
    const event = explained();
    if (!event) return;
    const { site } = event.cascade;
    for (const each of siteButtons) Object.assign(each, { hidden: !site, disabled: isReadOnly() });
    siteButtons[2].disabled ||= !site?.overridden;
    redraw(about, () => facts(event));
    const needsSound = lacksSound(event) && !isReadOnly();
    if (event.subject !== shown) tabs.open(needsSound ? "Assign" : "Inspect");
    shown = event.subject;
  }

  selection.watch(draw);
  selectedRow.watch((row) =>
    fill(outcomes, row && tally(row).map((pair) => outcomeBadge(...pair))),
  );
  /** A drag saves many times, and is one edit. */
  let played = 0;
  const replayOnce = coalesced(async () => {
    do await Promise.all([editsSettled(), sleep(REST)]);
    while (isPointerDown() || isSaving());
    if (played !== saves.value && isOn(replay)) playSelection(false);
    played = saves.value;
  });
  saves.watch(replayOnce);

  /** @param {string} [name] Left out, the tab that is open. */
  async function open(name) {
    await selectionSettled();
    if (explained()) tabs.open(name ?? tabs.current.name).focus();
  }
  return {
    element,
    open,
    retag: onSite(retag),
    flag: onSite(flag),
    /** @param {import("../assign/importing.js").Incoming[]} files */
    async add(files) {
      await open("Assign");
      await importSounds(files);
    },
  };
}
