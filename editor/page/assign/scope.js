// Whom a sound is for: this site alone, or all events with some of its tags.

import { api } from "../api.js";
import { catalog, ruleTable, siteById } from "../state/catalog.js";
import { speakerOf } from "../state/selection.js";
import { coalesced } from "../state/signal.js";
import { isSameTable, tagsOf } from "../state/tables.js";
import { fill, h } from "../ui/dom.js";
import { count, shortItem, whole } from "../ui/format.js";
import { redraw } from "../ui/redraw.js";
import { button, menu } from "../ui/widgets.js";

/** @import { Reach, Table } from "../protocol.js" */
/** @import { Explained } from "../state/selection.js" */

const MOST_RIVALS = 4;

/**
 * @param {Reach} reach
 * @param {Table} table
 */
function describe({ sites, unbound, examples, losesTo, rivals }, table) {
  const others = rivals.length > MOST_RIVALS ? ` and ${rivals.length - MOST_RIVALS} more` : "";
  const stronger = rivals.slice(0, MOST_RIVALS).join(", ") + others;
  const rivalry =
    table[0] === "site"
      ? `It would also replace ${stronger}, for the tags that the game adds as it fires.`
      : `Where the game adds their tags, it would not be heard: ${stronger} would still win.`;
  const names = examples.map((id) => siteById(id)).map((site) => site && shortItem(site.item));
  const listed =
    [...new Set(names.filter(Boolean))].join(", ") + (sites > names.length ? ", …" : "");
  const silent =
    sites === 1 ? "which has" : `of which ${whole(unbound)} ${unbound === 1 ? "has" : "have"}`;
  return [
    h(
      "p",
      { class: "changes", title: listed },
      h("strong", {}, `Changes ${count(sites, "site")}`),
      unbound > 0 && `, ${silent} no sound`,
      sites > 0 && h("span", "dim", ` · ${listed}`),
    ),
    losesTo && h("p", "warn", `This event would still take its sound from ${losesTo}.`),
    rivals.length > 0 && h("p", { class: "warn", title: rivals.join("\n") }, rivalry),
  ];
}

export class Scope {
  /** @type {Explained | undefined} */
  #event;
  #isSite = false;
  /** @type {Set<string>} */
  #tags = new Set();
  #controls = h("div", "targets");
  #reach = h("div", { class: "reach", "aria-live": "polite" });
  #change;
  /** Where a new table goes; empty leaves that to the server. */
  file = "";
  element = h("div", "scope", this.#controls, this.#reach);

  /** @param {() => void} change */
  constructor(change) {
    this.#change = change;
    catalog.watch(() => this.#draw());
  }

  /** @returns {Table | undefined} None until one of the event's own tags is chosen. */
  get table() {
    const cascade = this.#event?.cascade;
    if (this.#isSite && cascade?.site) return ["site", cascade.site.id];
    if (this.#isSite) return speakerOf(cascade);
    return cascade?.tags.some((tag) => this.#tags.has(tag))
      ? ruleTable([...this.#tags])
      : undefined;
  }

  /** The table as it is now, if it exists. */
  get rule() {
    const { table } = this;
    return table && this.#event?.cascade.rules.find((rule) => isSameTable(rule.table, table));
  }

  /** @param {Explained} event */
  show(event) {
    const { site, tags, source } = event.cascade;
    const before = this.#event;
    if (before?.subject !== event.subject || `${before.cascade.tags}` !== `${tags}`) {
      const isSpeaker = Boolean(speakerOf(event.cascade));
      this.#isSite = (source !== null && source[0] !== "on") || (isSpeaker && !tags.length);
      this.#tags = new Set([...(site?.tags ?? tags), ...tagsOf(source)]);
    }
    this.#event = event;
    this.#update();
  }

  #update() {
    this.#draw();
    this.#reach.ariaBusy = "true";
    this.#measure();
    this.#change();
  }

  #measure = coalesced(async () => {
    const [event, table] = [this.#event, this.table];
    /** @type {import("../ui/dom.js").Child[]} */
    let told = [h("p", "warn", "Choose at least one of the event’s own tags.")];
    if (table?.[0] === "speaker") {
      told = [h("p", "changes", h("strong", {}, "Changes this speaker"))];
    } else if (event && table) {
      told = await api.reach({ subject: event.subject, table }).then(
        (reach) => describe(reach, table),
        (error) => [h("p", "bad", error.message)],
      );
    }
    if (event !== this.#event || `${table}` !== `${this.table}`) return;
    fill(this.#reach, told).ariaBusy = "false";
  });

  /**
   * @param {string} tag
   * @param {boolean} isOwn
   */
  #chip(tag, isOwn) {
    const isChosen = !this.#isSite && this.#tags.has(tag);
    const flip = () => {
      if (this.#isSite) this.#tags.clear();
      this.#isSite = false;
      if (!this.#tags.delete(tag)) this.#tags.add(tag);
      this.#update();
    };
    return button(tag, flip, {
      class: isOwn ? "tag" : "tag around",
      title: isOwn ? null : "A tag of the emitter or the context",
      "aria-pressed": isChosen,
      "data-focus": tag,
    });
  }

  #draw() {
    if (!this.#event) return;
    const { cascade, subject } = this.#event;
    const speaker = speakerOf(cascade);
    const around = (subject.around ?? []).filter((tag) => !cascade.tags.includes(tag));
    /** @type {(text: string, isSite: boolean) => HTMLElement} */
    const target = (text, isSite) => {
      const choose = () => {
        this.#isSite = isSite;
        this.#update();
      };
      const state = {
        "aria-pressed": this.#isSite === isSite,
        disabled: isSite && !cascade.site && !speaker,
      };
      return button(text, choose, { ...state, "data-focus": text });
    };
    const { files } = catalog.value;
    if (!files.includes(this.file)) this.file = "";
    const place = () =>
      this.rule
        ? h("span", "place", `${this.rule.file}:${this.rule.line}`)
        : files.length > 1 &&
          menu([["", "best fitting file"], ...files], this.file, (file) => (this.file = file), {
            "aria-label": "The file for the new table",
            title: "The file for the new table",
            "data-focus": "file",
          });
    redraw(this.#controls, () => [
      h(
        "span",
        "joined",
        target(speaker ? "This speaker" : "This site", true),
        target("By tags", false),
      ),
      ...cascade.tags.map((tag) => this.#chip(tag, true)),
      ...around.map((tag) => this.#chip(tag, false)),
      place(),
    ]);
  }
}
