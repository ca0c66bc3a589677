// A value that views watch, and the pacing of the requests that keep one fresh.

/** @template T */
export class Signal {
  /** @type {((value: T) => void)[]} */
  #watchers = [];
  #value;

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of this.#watchers) watcher(value);
  }

  /**
   * Calls `watcher` at each change.
   * @param {(value: T) => void} watcher
   */
  watch(watcher) {
    this.#watchers.push(watcher);
  }
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Makes a task run one at a time. Calls that come meanwhile are one more run, so the server, which
 * shares the game's processor, never has a backlog.
 * @param {() => Promise<void>} task
 * @param {number} [rest] Milliseconds between two runs.
 */
export function coalesced(task, rest = 0) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task();
        await sleep(rest);
      }
    } finally {
      isRunning = false;
    }
  };
}
