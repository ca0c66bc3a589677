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

function stay() {
  askedAt = performance.now();
  if (staying) return;
  const own = (staying = new AbortController());
  api.stay(page, own.signal).catch(() => staying === own && (staying = undefined));
}

function leave() {
  staying?.abort();
  staying = undefined;
}

addEventListener("pagehide", leave);
// A browser has few connections for all its tabs together.
setInterval(() => {
  if (!status.value?.held.length && !document.hidden && performance.now() - askedAt > 5000) leave();
}, 5000);

/** @param {Monitor} switches */
export function monitor(switches) {
  stay();
  return api.monitor({ ...switches, page }).catch(complain);
}

/** @param {Rehearsal} rehearsal */
export function rehearse(rehearsal) {
  stay();
  return api.rehearse({ ...rehearsal, page }).catch(complain);
}

/** @param {Audition} wanted */
export function audition(wanted) {
  if (wanted.excerpt?.loopFrom !== undefined) stay();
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
