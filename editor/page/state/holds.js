// What the page changes in the sound without saving it. The server undoes that when the page has gone,
// which it knows by a request that stays open meanwhile.

import { api } from "../api.js";
import { complain } from "../ui/toast.js";
import { status } from "./connection.js";

/** @import { Audition, Held, Monitor, Rehearsal } from "../protocol.js" */

const page = crypto.randomUUID();

/** @type {AbortController | undefined} */
let staying;
let askedAt = 0;
/** What this page may be holding. */
let own = new Set();

/** @type {(held: Held) => string} */
const nameOf = ({ kind, bus = "" }) => `${kind} ${bus}`;

/** @param {Held} held */
function hold(held) {
  own.add(nameOf(held));
  askedAt = performance.now();
  if (staying) return;
  const request = (staying = new AbortController());
  api.stay(page, request.signal).catch(() => staying === request && (staying = undefined));
}

function leave() {
  staying?.abort();
  staying = undefined;
}

addEventListener("pagehide", leave);
// A browser has few connections for all its tabs together.
setInterval(async () => {
  const since = askedAt;
  if (!staying || performance.now() - since < 2000) return;
  const news = await api.status().catch(() => undefined);
  if (!news || since !== askedAt) return;
  own = new Set(news.held.map(nameOf).filter((name) => own.has(name)));
  if (!own.size) leave();
}, 2000);

/** @param {Monitor} switches */
export function monitor(switches) {
  if (switches.muted) hold({ kind: "muted", bus: switches.bus });
  if (switches.solo) hold({ kind: "solo", bus: switches.bus });
  return api.monitor({ ...switches, page }).catch(complain);
}

/** @param {Rehearsal} rehearsal */
export function rehearse(rehearsal) {
  if (rehearsal.context) hold({ kind: "music" });
  if (rehearsal.level) hold({ kind: "level" });
  return api.rehearse({ ...rehearsal, page }).catch(complain);
}

/** @param {Audition} wanted */
export function audition(wanted) {
  if (wanted.excerpt?.loopFrom !== undefined) hold({ kind: "loop" });
  return api.audition({ ...wanted, page });
}

/** @param {Held["kind"]} kind */
export function isHeld(kind) {
  return status.value?.held.some((held) => held.kind === kind) ?? false;
}

/** @param {Held} held */
export function release({ kind, bus = "" }) {
  if (kind === "loop") return audition({}).catch(complain);
  if (kind === "music") return rehearse({ silent: true });
  return kind === "level" ? rehearse({ level: "" }) : monitor({ bus, [kind]: false });
}
