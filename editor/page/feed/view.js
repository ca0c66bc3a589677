// The feed: events as they fire, with repeats folded into one row.

import { api } from "../api.js";
import { speakerLabel } from "../form/tables.js";
import { catalog } from "../state/catalog.js";
import { run, status } from "../state/connection.js";
import { select, selectedRow } from "../state/selection.js";
import { h, say, set } from "../ui/dom.js";
import { count, fileName, shortItem, whole } from "../ui/format.js";
import { List } from "../ui/list.js";
import { complain } from "../ui/toast.js";
import { chips, choice, icon, iconButton, isOn, searchField, toggle } from "../ui/widgets.js";
import { outcomeBadge } from "./outcomes.js";

/** @import { Feed, Row } from "../protocol.js" */

/** Seconds for which a row that fired is lit. */
const FRESH = 0.4;

/**
 * @param {Row} row
 * @param {HTMLElement} element
 */
function cells(row, element) {
  const { origin, outcome, sound, mode } = row;
  element.classList.toggle("unbound", outcome === "unbound");
  const place = origin && `${origin.item}\n${origin.file}:${origin.line}`;
  const played = outcome === "played" && sound;
  return [
    h("span", `pulse ${row.age < FRESH ? "lit" : ""}`),
    h("span", "times", row.count > 1 && `${whole(row.count)}×`),
    h(
      "span",
      { class: "tags", title: row.tags.join(" ") },
      chips(row.tags),
      speakerLabel(row.subject),
      mode !== "once" && h("span", "mode", mode),
    ),
    played
      ? h("span", { class: "outcome sound", title: `Played ${sound}` }, icon("play"), sound)
      : h("span", "outcome", outcomeBadge(outcome)),
    h(
      "span",
      { class: "origin", title: place },
      origin && [
        h("span", "item", shortItem(origin.item)),
        h("span", "place", `${fileName(origin.file)}:${origin.line}`),
      ],
    ),
  ];
}

/** @param {Row} row All that its cells show. */
const look = (row) => JSON.stringify({ ...row, age: row.age < FRESH });

/** @param {() => void} openDetails */
export function feedView(openDetails) {
  /** @type {List<Row>} */
  const list = new List({
    label: "Events",
    key: (row) => `${row.key}`,
    cells,
    select: (row) => select(row.subject, row),
    activate: openDetails,
  });
  /** A paused feed is fetched once more when its filter changes. */
  let isStale = true;
  const refetch = () => (isStale = true);
  const search = searchField("Search events", refetch, () => list.enter());
  const show = choice(
    "Show",
    { all: "All", unbound: "No sound", played: "Played", refused: "Refused" },
    refetch,
  );
  const pause = toggle(icon("pause"), refetch, {
    class: "bare",
    title: "Pause the feed (P)",
    "aria-label": "Pause the feed",
  });
  const clear = iconButton("clear", "Clear the feed", () => {
    api.clearFeed().then(refetch, complain);
  });
  const [summary, unbound] = [h("span"), h("span", "bad")];

  /** @param {Feed} feed */
  function draw(feed) {
    const known = new Map(list.items.map((row) => [row.key, row]));
    const rows = feed.rows.map((row) => {
      const before = known.get(row.key);
      return before && look(before) === look(row) ? before : row;
    });
    const empty = !feed.status.game
      ? "No game is attached, so nothing fires. Sites lists all that can."
      : search.value || show.value !== "all"
        ? "No event matches."
        : "Play the game: its events appear here as they fire.";
    list.setItems(rows, empty);
    const chosen = rows.find((row) => row.key === selectedRow.value?.key);
    if (chosen) selectedRow.value = chosen;
    const kinds = count(feed.matching, "kind");
    const parts = [
      count(feed.events, "event"),
      rows.length < feed.matching ? `the newest ${rows.length} of ${kinds}` : kinds,
      feed.missed > 0 && `${count(feed.missed, "notice")} missed`,
    ];
    say(summary, parts.filter(Boolean).join(" · "));
    say(unbound, feed.unbound ? `${whole(feed.unbound)} with no sound` : "");
  }

  catalog.watch(() => list.refresh());
  selectedRow.watch((row) => row || list.reveal(undefined));
  run.watch(() => {
    selectedRow.value = null;
    refetch();
  });
  status.watch((news) => set(pause, { disabled: !news?.game }));

  const titles = ["", "", "Tags", "Outcome", "Origin"].map((title) => h("span", {}, title));
  return {
    name: "Feed",
    element: h(
      "section",
      "view feed",
      h("div", "toolbar", pause, clear, search, show.element),
      h("div", { class: "row titles", "aria-hidden": true }, titles),
      list.element,
      h("footer", {}, summary, h("span", "paused warn", "paused"), unbound),
    ),
    focus: () => list.enter(),
    pause: () => pause.click(),
    async poll() {
      if (isOn(pause) && !isStale) return api.status();
      const wasStale = isStale;
      isStale = false;
      const feed = await api.feed(search.value, show.value);
      if (wasStale || !isOn(pause)) draw(feed);
      return feed.status;
    },
  };
}
