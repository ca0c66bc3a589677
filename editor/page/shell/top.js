// The bar at the top, and the banner below it that says what stands in the way.

import { registry } from "../state/catalog.js";
import { outage, status } from "../state/connection.js";
import { redo, undo } from "../state/edits.js";
import { release } from "../state/holds.js";
import { fill, h, say, set } from "../ui/dom.js";
import { whole } from "../ui/format.js";
import { dismiss } from "../ui/toast.js";
import { bar, button, icon, iconButton, setBar } from "../ui/widgets.js";
import { showKeys } from "./keys.js";

/** The system's theme holds until the user picks the other. */
function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  /** @type {(use: (storage: Storage) => void) => void} */
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {
      // A browser may forbid it; the choice then lasts as long as the page.
    }
  };
  withStorage((storage) => (dataset.theme = storage.getItem("theme") ?? ""));
  return iconButton("theme", "Dark or light", () => {
    const [usual, other] = system.matches ? ["dark", "light"] : ["light", "dark"];
    const theme = (dataset.theme || usual) === usual ? other : "";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem("theme", theme));
  });
}

/** @param {import("../protocol.js").Held} held Shown in every view, since it changes what is heard. */
function heldButton(held) {
  const { kind, bus } = held;
  const text = bus ? `${bus} ${kind}` : kind === "loop" ? "looping" : `${kind} playing`;
  const attributes = { class: `held ${kind}`, title: "Not saved. Click to end it." };
  return button([text, icon("close")], () => release(held), attributes);
}

/** @param {HTMLElement} tabs */
export function topBar(tabs) {
  const [title, covered, share] = [h("span"), h("span"), bar(0, "cover")];
  const state = h("span", "state", h("i", "dot"), title);
  const coverage = h("span", { class: "coverage", hidden: true }, share, covered);
  const [back, forth] = [iconButton("undo", "Undo", undo), iconButton("redo", "Redo", redo)];
  const holds = h("span", "holds");
  let shownHolds = "";
  const banner = h("div", { class: "banners", role: "status" });

  function draw() {
    const news = status.value;
    const { readOnly, problem } = news ?? {};
    say(title, news?.title ?? "");
    document.title = news ? `${news.title} · Tagtone` : "Tagtone";
    const kind = outage.value ? "away" : news?.game ? "live" : "alone";
    const words = { away: "Not connected", live: "The game is running", alone: "No game" }[kind];
    set(state, { class: `state ${kind}`, title: [words, news?.folder].filter(Boolean).join("\n") });
    set(back, { disabled: !news?.undo, title: `Undo ${news?.undo ?? ""} (Ctrl+Z)` });
    set(forth, { disabled: !news?.redo, title: `Redo ${news?.redo ?? ""} (Ctrl+Shift+Z)` });
    const held = outage.value ? [] : (news?.held ?? []);
    if (JSON.stringify(held) !== shownHolds) fill(holds, held.map(heldButton));
    shownHolds = JSON.stringify(held);
    document.body.classList.toggle("away", Boolean(outage.value));
    const wanted = [
      outage.value && h("div", "banner warn", outage.value),
      readOnly && h("div", "banner accent", h("strong", {}, "Read-only. "), readOnly),
      problem &&
        h(
          "div",
          "banner bad",
          h("strong", {}, "The catalog does not load."),
          h("pre", {}, problem),
        ),
    ].flatMap((each) => each || []);
    if (wanted.map((each) => each.textContent).join("") !== banner.textContent)
      fill(banner, wanted);
  }
  let hadProblem = false;
  status.watch((news) => {
    // What was refused for that problem is no longer news.
    if (hadProblem && !news?.problem) dismiss();
    hadProblem = Boolean(news?.problem);
  });
  status.watch(draw);
  outage.watch(draw);
  registry.watch(({ sites }) => {
    const number = sites.filter((site) => site.covered).length;
    const text = `${whole(number)} of ${whole(sites.length)}`;
    set(coverage, { hidden: !sites.length, title: `${text} sites have a sound` });
    say(covered, text);
    setBar(share, number / sites.length);
  });
  draw();

  const help = iconButton("help", "Keys (?)", showKeys);
  const logo = h("img", { src: "icon.svg", alt: "Tagtone", width: 16, height: 16 });
  const tools = h("span", "tools", back, forth, themeButton(), help);
  return [h("header", "top", logo, tabs, holds, state, coverage, tools), banner];
}
