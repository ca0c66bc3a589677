// The details of what is selected: an event, a table, or what a view has to show of something else.

import { catalog } from "../state/catalog.js";
import { aside, deselect, explained, selection } from "../state/selection.js";
import { fill, h } from "../ui/dom.js";
import { iconButton } from "../ui/widgets.js";
import { eventPanel } from "./event.js";
import { tablePanel } from "./table.js";

const MOST_SUGGESTIONS = 2000;

export function detailPane() {
  const [absent, other] = [h("p", "empty"), h("div", "body other")];
  const suggestions = h("datalist", { id: "sounds" });
  const close = iconButton("close", "Close the details", () => deselect(), {
    class: "bare dismiss",
  });
  const element = h("aside", { class: "details", "aria-label": "Details" });

  function draw() {
    const shown = aside.value;
    event.element.hidden = !explained();
    table.element.hidden = !shown?.table;
    other.hidden = !shown?.build;
    fill(other, shown?.build?.());
    absent.hidden = Boolean(explained() || shown);
    close.hidden = selection.value === null && !shown;
    element.classList.toggle("vacant", close.hidden);
    const why = typeof selection.value === "string" && selection.value;
    fill(absent, why || "Select something, to see its keys or to give it a sound.");
  }

  // Before the panels, which draw only what is in view.
  selection.watch(draw);
  aside.watch(draw);
  const [event, table] = [eventPanel(), tablePanel()];
  fill(element, absent, event.element, table.element, other, close, suggestions);
  let version = "";
  catalog.watch(({ sounds, soundsVersion }) => {
    if (version === soundsVersion) return;
    version = soundsVersion;
    fill(
      suggestions,
      sounds.slice(0, MOST_SUGGESTIONS).map((value) => h("option", { value })),
    );
  });
  draw();

  return {
    ...event,
    element,
    /** @param {string} [name] Of an event's tab. Left out, the one that is open. */
    open: (name) => (aside.value?.table ? table.focus() : event.open(name)),
  };
}
