// Takes files that are dropped anywhere on the page.

import { on } from "../ui/dom.js";

/** @param {(files: File[]) => void} take */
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
      take([...event.dataTransfer.files]);
    },
  });
}
