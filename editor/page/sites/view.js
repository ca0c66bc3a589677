// The whole registry as a tree of tags, with how much of each branch has a sound.

import { api } from "../api.js";
import { registry, weight } from "../state/catalog.js";
import { tagsOf } from "../state/tables.js";
import { select } from "../state/selection.js";
import { h, on, set } from "../ui/dom.js";
import { fileName, fold as folded, shortItem, whole } from "../ui/format.js";
import { List } from "../ui/list.js";
import { bar, chips, choice, icon, iconButton, matcher, searchField } from "../ui/widgets.js";
import { findingsPane } from "./findings.js";
import { unfold } from "./tree.js";

/** @import { Site } from "../protocol.js" */
/** @import { Line } from "./tree.js" */

/** With more sites than this, the branches start folded. */
const FEW = 300;

/** @type {Record<string, (site: Site) => boolean>} */
const FILTERS = {
  all: () => true,
  unbound: (site) => !site.covered,
  overridden: (site) => site.overridden,
  flagged: (site) => site.flag !== null,
};

/** @param {Site} site */
function searchText({ id, name, mode, tags, written, item, file, line, flag }) {
  return folded([id, name, mode, ...tags, written, item, `${file}:${line}`, flag].join(" "));
}

/** @param {Site} site */
function siteCells({ covered, source, mode, item, name, file, line, flag, written, overridden }) {
  const from = source?.[0] === "site" ? "its override" : tagsOf(source).join(" ");
  return {
    label: [
      mode !== "once" && h("span", "mode", mode),
      h("span", { class: "item", title: item }, name ?? shortItem(item)),
      written && h("span", { class: "accent", title: `Was ${written.join(" ")}` }, icon("tag")),
      flag !== null && h("span", { class: "warn", title: flag }, icon("flag")),
      overridden && h("span", "badge accent", "override"),
    ],
    rest: [
      covered
        ? h("span", { class: "source", title: from && `Its sound is from ${from}` }, from)
        : h("span", {}, h("span", "badge bad", "no sound")),
      h("span", { class: "place", title: `${file}:${line}` }, `${fileName(file)}:${line}`),
    ],
  };
}

/** @param {Line} line */
function branchCells({ tags, covered, total }) {
  return {
    label: [h("span", { class: "weight", title: "Weight" }, tags.map(weight).join(" "))],
    rest: [
      h("span", "coverage", bar(covered / total, "cover")),
      h("span", `place ${covered < total ? "bad" : ""}`, `${whole(covered)} of ${whole(total)}`),
    ],
  };
}

/** @param {() => void} openDetails */
export function sitesView(openDetails) {
  /** @type {Map<string, boolean>} The branches that the user has folded or unfolded. */
  const folds = new Map();
  /** @type {boolean | undefined} */
  let areAllOpen;

  /** @type {List<Line>} */
  const list = new List({
    label: "Sites",
    role: "tree",
    key: (line) => line.key,
    cells(line, row) {
      set(row, { "aria-level": line.depth + 1, "aria-expanded": line.isOpen });
      row.classList.toggle("unbound", line.site?.covered === false);
      row.style.setProperty("--depth", `${line.depth}`);
      const { label, rest } = line.site ? siteCells(line.site) : branchCells(line);
      const twisty = h("span", "twisty", !line.site && icon("twist"));
      on(twisty, { click: () => fold(line, !line.isOpen) });
      return [h("span", "tags", twisty, chips(line.tags), label), ...rest];
    },
    select: choose,
    activate: (line) => (line.site ? openDetails() : fold(line, !line.isOpen)),
    press(line, key) {
      const parent = list.items.find((other) => other.key === line.parent);
      if (key === "ArrowRight") fold(line, true);
      else if (key !== "ArrowLeft") return false;
      else if (line.isOpen) fold(line, false);
      else if (parent) choose(parent);
      return true;
    },
  });

  /** @param {Line} line */
  function choose({ key, site, path }) {
    list.reveal(key);
    select(site ? { site: site.id } : { tags: path });
  }

  /** @type {(line: Line, isOpen: boolean) => void} */
  function fold(line, isOpen) {
    if (line.site) return;
    folds.set(line.key, isOpen);
    draw();
  }

  /** @param {boolean} [isOpen] Left out, it goes by the number of sites. */
  function foldAll(isOpen) {
    folds.clear();
    areAllOpen = isOpen;
    draw();
  }

  function draw() {
    const { sites: all } = registry.value;
    const matches = matcher(search.value);
    const passing = all.filter(FILTERS[show.value]);
    const sites = search.value ? passing.filter((site) => matches(searchText(site))) : passing;
    const lines = unfold(sites, (key) => folds.get(key) ?? areAllOpen ?? sites.length <= FEW);
    const none = "No site is known. Without a game, they come from `tagtone dump`.";
    list.setItems(lines, all.length ? "No site matches." : none);
    // A retag may take the selected branch away, and the keys need a row to act on.
    if (document.activeElement === list.element) list.enter();
  }

  const search = searchField(
    "Search sites",
    () => foldAll(),
    () => list.enter(),
  );
  const labels = { all: "All", unbound: "No sound", overridden: "Overridden", flagged: "Flagged" };
  const show = choice("Show", labels, () => foldAll());
  const findings = findingsPane(openDetails);
  const toolbar = h(
    "div",
    "toolbar",
    iconButton("plus", "Unfold all", () => foldAll(true)),
    iconButton("minus", "Fold all", () => foldAll(false)),
    search,
    show.element,
  );
  const element = h("section", "view sites", toolbar, list.element, findings.element);
  registry.watch(() => element.hidden || draw());
  return {
    name: "Sites",
    element,
    show: draw,
    focus: () => list.enter(),
    poll() {
      findings.check();
      return api.status();
    },
  };
}
