// Puts the page together. Views import from `form/`, `state/` and `ui/`, which know nothing of them.

import { NO_ANSWER } from "./api.js";
import { catalogView } from "./catalog/view.js";
import { detailPane } from "./detail/pane.js";
import { dialogueView } from "./dialogue/view.js";
import { feedView } from "./feed/view.js";
import { mapView } from "./map/view.js";
import { mixerView } from "./mixer/view.js";
import { musicView } from "./music/view.js";
import { acceptDrops } from "./shell/drop.js";
import { bindKeys, showKeys } from "./shell/keys.js";
import { topBar } from "./shell/top.js";
import { sitesView } from "./sites/view.js";
import { playSelection, stopAudition } from "./state/audition.js";
import { keepAsking, outage, run, status } from "./state/connection.js";
import { isSaving } from "./state/edits.js";
import { fill, h } from "./ui/dom.js";
import { hasUnsavedText } from "./ui/fields.js";
import { splitter } from "./ui/splitter.js";
import { Tabs } from "./ui/tabs.js";
import { dismiss, toasts, withdraw } from "./ui/toast.js";

const details = detailPane();
const openDetails = () => details.open();
const feed = feedView(openDetails);
const views = [
  feed,
  sitesView(openDetails),
  mixerView(openDetails),
  mapView(),
  musicView(),
  dialogueView(),
  catalogView(openDetails),
];

let isChosen = location.hash !== "";
const tabs = new Tabs("Views", views, ({ name }) => {
  isChosen ||= name !== feed.name;
  if (isChosen) history.replaceState(null, "", `#${name.toLowerCase()}`);
});
const current = () => views.find((view) => view === tabs.current) ?? feed;

const panes = h("main", "panes");
const stack = h(
  "div",
  "views",
  views.map((view) => view.element),
);
fill(panes, stack, splitter(panes), details.element);
fill(document.body, topBar(tabs.element), panes, toasts);

tabs.open(location.hash.slice(1));
addEventListener("hashchange", () => tabs.open(location.hash.slice(1)));
// With no game, the feed stays empty.
run.watch(() => isChosen || status.value?.game || tabs.open("Sites"));

function search() {
  const near = document.activeElement?.closest(".details")?.querySelector(".view:not([hidden])");
  const field = [near, current().element]
    .map((view) => view?.querySelector("input[type=search]"))
    .find(Boolean);
  if (field instanceof HTMLInputElement) field.select();
}

bindKeys({
  ...Object.fromEntries(views.map(({ name }, index) => [index + 1, () => tabs.open(name).focus()])),
  "/": search,
  "?": showKeys,
  " ": () => playSelection(true),
  s: stopAudition,
  a: () => details.open("Assign"),
  i: () => details.open("Inspect"),
  t: details.retag,
  f: details.flag,
  p: feed.pause,
  escape: () => dismiss() || current().focus(),
});
acceptDrops(details.add);
outage.watch((cause) => cause || withdraw(NO_ANSWER));
addEventListener(
  "beforeunload",
  (event) => (isSaving() || hasUnsavedText()) && event.preventDefault(),
);
keepAsking(() => current().poll());
