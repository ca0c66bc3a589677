// Sorts sites into a tree of their tags, heaviest first, and lists the part that is unfolded.

import { heaviestFirst } from "../state/catalog.js";

/** @import { Site } from "../protocol.js" */

/**
 * @typedef {object} Line
 * @property {string} key
 * @property {string | undefined} parent Its key.
 * @property {number} depth
 * @property {string[]} path The tags from the root to here.
 * @property {string[]} tags Those of them that the lines above do not show.
 * @property {Site} [site] On a leaf.
 * @property {boolean} [isOpen] On a branch.
 * @property {number} total Sites here and below.
 * @property {number} covered
 */

/**
 * @param {Site[]} sites
 * @param {(key: string) => boolean} isOpen
 */
export function unfold(sites, isOpen) {
  /** @type {Line[]} */
  const lines = [];

  /** @type {(group: Site[], above: Line | undefined) => void} */
  function addChildren(group, above) {
    const shown = above?.path.length ?? 0;
    const place = { parent: above?.key, depth: above ? above.depth + 1 : 0 };
    /** @param {Site} site */
    const addLeaf = (site) => {
      const { id: key, tags: path } = site;
      const counts = { total: 1, covered: Number(site.covered) };
      lines.push({ ...place, ...counts, key, path, tags: path.slice(shown), site });
    };
    /** @type {Map<string, Site[]>} */
    const byNextTag = new Map();
    for (const site of group) {
      const tag = site.tags[shown];
      if (!tag) addLeaf(site);
      else if (!byNextTag.get(tag)?.push(site)) byNextTag.set(tag, [site]);
    }
    for (const [, members] of [...byNextTag].sort(([a], [b]) => heaviestFirst(a, b))) {
      if (members.length === 1 && above) {
        addLeaf(members[0]);
        continue;
      }
      const path = sharedTags(members, shown + 1);
      const key = path.join(" ");
      const covered = members.filter((site) => site.covered).length;
      const counts = { total: members.length, covered };
      const branch = { ...place, ...counts, key, path, tags: path.slice(shown) };
      lines.push({ ...branch, isOpen: isOpen(key) });
      if (isOpen(key)) addChildren(members, branch);
    }
  }

  addChildren(sites, undefined);
  return lines;
}

/**
 * The tags that all the sites start with: a branch that never forks is one line.
 * @param {Site[]} sites
 * @param {number} known How many they are known to share.
 */
function sharedTags(sites, known) {
  const { tags } = sites[0];
  const isShared = (/** @type {number} */ at) => sites.every((site) => site.tags[at] === tags[at]);
  let length = known;
  while (sites.length > 1 && length < tags.length && isShared(length)) length++;
  return tags.slice(0, length);
}
