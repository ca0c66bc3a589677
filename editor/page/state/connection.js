// Asks the server for news for as long as the page is in view, and notices when it goes and comes.

import { Refusal } from "../api.js";
import { coalesced, Signal, sleep } from "./signal.js";

/** @import { Status } from "../protocol.js" */

/** Milliseconds from one answer to the next question, and from a failure. */
const [PACE, RETRY] = [80, 500];

export const status = new Signal(/** @type {Status | null} */ (null));

/** Why there is no answer. */
export const outage = new Signal(/** @type {string | null} */ (null));

/** Changes when what was fetched of the catalog is out of date. */
export const edition = new Signal("");

/** Changes when the game has started again. */
export const run = new Signal("");

let returns = 0;

/** @param {Status} news */
export function take(news) {
  const known = status.value;
  // An answer that was overtaken by an edit's.
  if (known?.run === news.run && known.revision > news.revision) return;
  if (JSON.stringify(news) !== JSON.stringify(known)) status.value = news;
  run.value = news.run;
  edition.value = `${news.run} ${news.revision} ${returns}`;
}

export function isReadOnly() {
  return status.value?.readOnly != null;
}

/** @param {() => Promise<Status>} poll Fetches and draws whatever is in view. */
export async function keepAsking(poll) {
  for (;;) {
    try {
      const news = await poll();
      // What was asked for during the outage never came.
      if (outage.value) returns++;
      outage.value = null;
      take(news);
    } catch (error) {
      const isStale = error instanceof Refusal && error.kind === "forbidden";
      outage.value = isStale
        ? "This address is out of date. Open the one that the game printed."
        : error instanceof Refusal
          ? error.message
          : "Not connected. The page comes back when the game does.";
    }
    await sleep(outage.value ? RETRY : PACE);
    await new Promise(requestAnimationFrame);
  }
}

/**
 * For what only one view needs: makes a function that runs `task` if the catalog has changed since it last did.
 * @param {() => Promise<void>} task
 * @param {() => string} [subject] What else it depends on.
 */
export function perEdition(task, subject = () => "") {
  let done = "";
  return coalesced(async () => {
    const wanted = `${edition.value} ${subject()}`;
    if (!edition.value || wanted === done) return;
    done = wanted;
    // The banner tells of a failure, and the next edition asks again.
    await task().catch(() => {});
  });
}
