// Every line of dialogue, by locale: its text, its recordings, and what is missing.

import { api } from "../api.js";
import { soundRow } from "../form/waveform.js";
import { playSound } from "../state/audition.js";
import { perEdition } from "../state/connection.js";
import { aside, deselect } from "../state/selection.js";
import { fill, h, say } from "../ui/dom.js";
import { count, fold, whole } from "../ui/format.js";
import { List } from "../ui/list.js";
import { redraw } from "../ui/redraw.js";
import { button, choice, icon, iconButton, matcher, searchField } from "../ui/widgets.js";

/** @import { Script } from "../protocol.js" */
/** @typedef {Script["lines"][number] & {words?: string}} Line */

/** Pixels that a locale's column needs. */
const COLUMN = 200;

export function dialogueView() {
  /** @type {Omit<Script, "lines"> & {lines: Line[]}} */
  let script = { locales: [], voiced: false, lines: [] };
  /** The one that is filtered by and heard. Empty for all. */
  let chosen = "";
  /** @type {number[]} The locales that have a column. */
  let columns = [];
  let [isLoaded, hasTexts, takesHeard] = [false, false, 0];

  /** @type {(line: Line, at: number) => boolean} */
  const lacksTake = (line, at) => script.voiced && !line.takes[at].length;
  /** @type {(line: Line, at: number) => boolean} */
  const lacksText = (line, at) => hasTexts && line.texts[at] === null;
  /** @type {(line: Line, at: number) => unknown} Each press plays the next take. */
  const hear = ({ takes }, at) =>
    takes[at].length && playSound(takes[at][takesHeard++ % takes[at].length]);

  /** @type {(line: Line, at: number) => HTMLElement} */
  function cell(line, at) {
    const [takes, text, locale] = [line.takes[at], line.texts[at], script.locales[at]];
    const missing = h(
      "span",
      { class: "bad unrecorded", title: `No recording in ${locale}` },
      icon("mute"),
    );
    const play = iconButton("play", `Play ${line.name} in ${locale}`, () => hear(line, at), {
      tabindex: -1,
    });
    return h(
      "span",
      { class: "cell", lang: locale },
      takes.length ? play : lacksTake(line, at) && missing,
      lacksText(line, at)
        ? h("span", "badge bad", "no text")
        : h("span", { class: "text", title: text, dir: "auto" }, text),
    );
  }

  /** @param {string} name */
  function details(name) {
    const line = script.lines.find((each) => each.name === name);
    if (!line) return [h("p", "empty", `There is no line ${name} any more.`)];
    const locales = script.locales.map((locale, at) => {
      const takes = line.takes[at].map(soundRow);
      const lacks = [lacksTake(line, at) && "no recording", lacksText(line, at) && "no text"];
      const heading = h(
        "h3",
        {},
        locale,
        lacks.flatMap((words) => (words ? h("span", "badge bad", words) : [])),
      );
      return h(
        "div",
        "result spoken",
        heading,
        h("p", { lang: locale, dir: "auto" }, line.texts[at]),
        takes,
      );
    });
    const place = h("p", "where", line.line === null ? line.file : `${line.file}:${line.line}`);
    const title = h("h2", {}, h("span", "dim", "line"), h("strong", {}, name));
    return [h("header", {}, title, place), h("div", "cascade", locales)];
  }

  /** @type {typeof aside.value} */
  let ownAside = null;
  /** @type {List<Line>} */
  const list = new List({
    label: "Lines",
    key: (line) => line.name,
    cells: (line) => [
      h("span", { class: "sound", title: line.name }, line.name),
      ...columns.map((at) => cell(line, at)),
    ],
    select: ({ name }) => deselect((ownAside = { build: () => details(name) })),
    activate: (line) => hear(line, Math.max(script.locales.indexOf(chosen), 0)),
    press: (line, key) =>
      key === " " && (hear(line, Math.max(script.locales.indexOf(chosen), 0)), true),
  });
  const [chips, titles, summary] = [h("div", "toolbar locales"), h("div", "row titles"), h("span")];

  function arrange() {
    const room = Math.max(Math.floor((element.clientWidth - 160) / COLUMN), 2);
    const all = script.locales.map((_, at) => at);
    columns = chosen ? [...new Set([0, script.locales.indexOf(chosen)])] : all.slice(0, room);
    const hidden = chosen ? 0 : all.length - columns.length;
    say(
      hint,
      hidden
        ? `${count(hidden, "more locale")}: choose one above`
        : "Space plays the selected line",
    );
    element.style.setProperty("--locales", `${columns.length || 1}`);
    fill(
      titles,
      ["Line", ...columns.map((at) => script.locales[at])].map((title) => h("span", {}, title)),
    );
    list.refresh();
  }

  function filter() {
    const matches = matcher(search.value);
    const meant = chosen ? [script.locales.indexOf(chosen)] : script.locales.map((_, at) => at);
    const lacks = { take: lacksTake, text: lacksText }[show.value];
    const lines = script.lines.filter(
      (line) =>
        (!lacks || meant.some((at) => lacks(line, at))) &&
        (!search.value || matches((line.words ??= fold([line.name, ...line.texts].join(" "))))),
    );
    const none =
      "The catalog has no lines. They come from the tables in world.lines, and from paths with {line}.";
    list.setItems(lines, !isLoaded ? "" : script.lines.length ? "No line matches." : none);
    const all = count(script.lines.length, "line");
    say(summary, lines.length < script.lines.length ? `${whole(lines.length)} of ${all}` : all);
  }

  function drawLocales() {
    /** @param {string} locale */
    const choose = (locale) => {
      chosen = locale === chosen ? "" : locale;
      draw();
    };
    const buttons = script.locales.map((locale, at) => {
      const [takes, texts] = [lacksTake, lacksText].map(
        (lacks) => script.lines.filter((line) => lacks(line, at)).length,
      );
      const lacking = [takes && count(takes, "recording"), texts && count(texts, "text")].filter(
        Boolean,
      );
      const state = lacking.length
        ? h("span", "bad", `lacks ${lacking.join(", ")}`)
        : h("span", "good", "complete");
      const attributes = { "aria-pressed": locale === chosen, "data-focus": locale };
      return button([h("strong", {}, locale), state], () => choose(locale), attributes);
    });
    redraw(chips, () => buttons);
    chips.hidden = !script.lines.length;
  }

  function draw() {
    drawLocales();
    filter();
    arrange();
  }

  const refresh = perEdition(async () => {
    script = await api.lines();
    isLoaded = true;
    hasTexts = script.lines.some(({ texts }) => texts.some((text) => text !== null));
    if (!script.locales.includes(chosen)) chosen = "";
    columns = [];
    draw();
    if (ownAside && aside.value === ownAside) aside.value = ownAside = { ...ownAside };
  });

  const search = searchField("Search lines", filter, () => list.enter());
  const show = choice("Show", { all: "All", take: "No recording", text: "No text" }, filter);
  const toolbar = h("div", "toolbar", search, show.element);
  const hint = h("span");
  const element = h(
    "section",
    "view dialogue",
    toolbar,
    chips,
    titles,
    list.element,
    h("footer", {}, summary, hint),
  );
  new ResizeObserver(() => requestAnimationFrame(arrange)).observe(element);
  return {
    name: "Dialogue",
    element,
    focus: () => list.enter(),
    poll() {
      refresh();
      return api.status();
    },
  };
}
