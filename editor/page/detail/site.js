// Retag, flag and revert: the edits that are about one site itself.

import { heaviestFirst, parseTags, registry } from "../state/catalog.js";
import { edit } from "../state/edits.js";
import { ask } from "../ui/dialog.js";
import { shortItem } from "../ui/format.js";

/** @import { Cascade, Value } from "../protocol.js" */

/** @type {(cascade: Cascade, verb: string, key: string[], value: Value | null) => void} */
function change({ site, revision }, verb, key, value) {
  if (!site) return;
  const label = `${verb} ${site.name ?? shortItem(site.item)}`;
  edit({ label, changes: [{ table: ["site", site.id], key, value }], revision });
}

/** @param {Cascade} cascade */
export function retag(cascade) {
  const { site } = cascade;
  if (!site) return;
  const question = {
    title: "Retag this site",
    hint: "These tags stand in for those in the code. “tagtone apply” writes them into it.",
    value: `${site.tags.join(" ")} `,
    words: Object.keys(registry.value.weights).sort(heaviestFirst),
  };
  ask(question, (text) => {
    const tags = parseTags(text).sort(heaviestFirst);
    if (`${tags}` === `${site.tags}`) return;
    const isAsWritten = `${tags}` === `${site.written}` || (!tags.length && site.written);
    if (isAsWritten) revertTags(cascade);
    else change(cascade, "retag", ["retag"], tags);
  });
}

/** @param {Cascade} cascade */
export function flag(cascade) {
  const value = cascade.site?.flag ?? "";
  const hint = "A note for the programmer, which “tagtone check” lists. Empty, it is removed.";
  ask({ title: "Flag this site", hint, value }, (note) => {
    if (note !== value) change(cascade, note ? "flag" : "unflag", ["flag"], note || null);
  });
}

/** @param {Cascade} cascade */
export function unflag(cascade) {
  change(cascade, "unflag", ["flag"], null);
}

/** @param {Cascade} cascade */
export function revertTags(cascade) {
  change(cascade, "revert the tags of", ["retag"], null);
}

/** @param {Cascade} cascade */
export function revert(cascade) {
  change(cascade, "revert", [], null);
}
