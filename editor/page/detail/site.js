// Retag, flag and revert: the edits that are about one site itself.

import { api } from "../api.js";
import { heaviestFirst, registry } from "../state/catalog.js";
import { edit, tryEdit } from "../state/edits.js";
import { parseTags } from "../state/tables.js";
import { ask } from "../ui/dialog.js";
import { shortItem } from "../ui/format.js";

/** @import { Cascade, Site, Value } from "../protocol.js" */

/** @type {(cascade: Cascade, site: Site, verb: string, key: string[], value: Value | null) => Parameters<typeof edit>} */
function change({ rules, revision }, site, verb, key, value) {
  const settings = rules.find((rule) => rule.table[0] === "site")?.written?.settings ?? [];
  const seen = { table: ["site", site.id], settings, revision };
  return [seen, `${verb} ${site.name ?? shortItem(site.item)}`, [[key, value]]];
}

/**
 * The dialog stays while its text is refused. Who has been told of another's change may then overwrite it.
 * @param {Cascade} cascade
 * @param {import("../ui/dialog.js").Question} question
 * @param {(text: string, site: Site) => [verb: string, key: string[], value: Value | null] | undefined} make
 */
function askAndSave(cascade, question, make) {
  let seen = cascade;
  ask(question, async (text) => {
    const { site } = seen;
    const wanted = site && make(text, site);
    try {
      if (wanted) await tryEdit(...change(seen, site, ...wanted));
    } catch (error) {
      seen = await api.explain({ site: site?.id }).catch(() => seen);
      throw error;
    }
  });
}

/** @param {Cascade} cascade */
export function retag(cascade) {
  const question = {
    title: "Retag this site",
    hint: "These tags stand in for those in the code. “tagtone apply” writes them into it.",
    value: `${cascade.site?.tags.join(" ")} `,
    words: Object.keys(registry.value.weights).sort(heaviestFirst),
  };
  askAndSave(cascade, question, (text, site) => {
    const tags = parseTags(text).sort(heaviestFirst);
    if (`${tags}` === `${site.tags}`) return undefined;
    const isAsWritten = `${tags}` === `${site.written}` || (!tags.length && site.written);
    return isAsWritten ? ["revert the tags of", ["retag"], null] : ["retag", ["retag"], tags];
  });
}

/** @param {Cascade} cascade */
export function flag(cascade) {
  const hint = "A note for the programmer, which “tagtone check” lists. Empty, it is removed.";
  askAndSave(
    cascade,
    { title: "Flag this site", hint, value: cascade.site?.flag ?? "" },
    (note, site) =>
      note === (site.flag ?? "") ? undefined : [note ? "flag" : "unflag", ["flag"], note || null],
  );
}

/** @type {(verb: string, key: string[]) => (cascade: Cascade) => void} */
const removing = (verb, key) => (cascade) => {
  if (cascade.site) edit(...change(cascade, cascade.site, verb, key, null));
};

export const unflag = removing("unflag", ["flag"]);
export const revertTags = removing("revert the tags of", ["retag"]);
export const revert = removing("revert", []);
