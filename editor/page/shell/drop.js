// Takes files and folders that are dropped anywhere on the page.

import { status } from "../state/connection.js";
import { on } from "../ui/dom.js";
import { complain } from "../ui/toast.js";

/** @import { Incoming } from "../assign/importing.js" */

/**
 * @param {FileSystemEntry} entry
 * @param {Incoming[]} files Gets those in it.
 */
async function gather(entry, files) {
  const most = status.value?.dropLimit ?? 0;
  if (files.length >= most) throw new Error(`That is more than ${most} files. Nothing is added.`);
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((...ends) =>
      /** @type {FileSystemFileEntry} */ (entry).file(...ends),
    );
    files.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  // It gives a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (!entries.length) return;
    for (const inner of entries) await gather(inner, files);
  }
}

/** @param {DataTransfer} dropped Its items can be read only before the first wait. */
async function filesIn(dropped) {
  const items = [...dropped.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  /** @type {Incoming[]} */
  const files = [];
  for (const { entry, file } of items) {
    if (entry) await gather(entry, files);
    else if (file) files.push({ path: file.name, file });
  }
  return files.sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
}

/** @param {(files: Incoming[]) => void} take */
export function acceptDrops(take) {
  const { body } = document;
  on(body, {
    dragover(event) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      body.classList.add("dropping");
    },
    dragleave: (event) => event.relatedTarget || body.classList.remove("dropping"),
    drop(event) {
      body.classList.remove("dropping");
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      filesIn(event.dataTransfer).then(take, complain);
    },
  });
}
