// What `tagtone check` finds. It decodes every sound, so it runs only while it can be seen.

import { api } from "../api.js";
import { registry, siteById } from "../state/catalog.js";
import { edition } from "../state/connection.js";
import { select } from "../state/selection.js";
import { coalesced } from "../state/signal.js";
import { fill, h, on, say } from "../ui/dom.js";
import { count, fileName, whole } from "../ui/format.js";
import { List } from "../ui/list.js";

/** @import { Check } from "../protocol.js" */
/** @typedef {Check["findings"][number] & {key: string}} Finding */

/** The height of a view, in pixels, that has room for the findings to open by themselves. */
const ROOMY = 480;

/** @param {Finding} finding */
function siteOf({ message, file, line }) {
  const named = siteById(/\b[0-9a-f]{16}\b/.exec(message)?.[0] ?? "");
  return named ?? registry.value.sites.find((site) => site.line === line && site.file === file);
}

/** @param {Finding} finding */
function cells({ severity, code, message, file, line }) {
  const at = line ? `:${line}` : "";
  return [
    h("span", {}, h("span", `badge ${severity === "error" ? "bad" : "warn"}`, code)),
    h("span", { title: message }, message),
    h("span", { class: "place", title: file && file + at }, file && fileName(file) + at),
  ];
}

/** @param {() => void} openDetails */
export function findingsPane(openDetails) {
  const [summary, fullText] = [h("span", "dim"), h("p", "message")];
  /** @type {List<Finding>} */
  const list = new List({
    label: "Findings",
    key: (finding) => finding.key,
    cells,
    select(finding) {
      say(fullText, finding.message);
      const site = siteOf(finding);
      if (site) select({ site: site.id });
    },
    activate: (finding) => siteOf(finding) && openDetails(),
  });
  const notes = h("p", "message dim");
  const heading = h("summary", {}, "Findings ", summary);
  const element = h("details", "findings", heading, list.element, fullText, notes);

  let checked = "";
  let isUntouched = true;
  on(heading, { click: () => (isUntouched = false) });
  const check = coalesced(async () => {
    if (checked === edition.value) return;
    checked = edition.value;
    try {
      const { findings, total, notes: remarks } = await api.check();
      const errors = findings.filter((finding) => finding.severity === "error").length;
      const keyed = findings.map((finding, index) => ({ ...finding, key: `${index}` }));
      list.setItems(keyed, "Nothing is wrong.");
      list.element.style.setProperty("--rows", `${findings.length || 2}`);
      say(fullText, list.selected?.message ?? "");
      say(notes, remarks.join("\n"));
      fill(
        summary,
        total === 0 && h("span", "good", "none"),
        errors > 0 && h("span", "badge bad", count(errors, "error")),
        total > errors && h("span", "badge warn", count(total - errors, "warning")),
        total > findings.length && `the first ${whole(findings.length)} are listed`,
      );
      if (isUntouched)
        element.open = total > 0 && Number(element.parentElement?.clientHeight) > ROOMY;
    } catch (error) {
      say(summary, error instanceof Error ? error.message : "");
    }
  }, 500);
  say(summary, "checking…");
  return { element, check };
}
