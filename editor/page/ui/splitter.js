// The edge between the view and the details, which is dragged or moved with the arrow keys.

import { drag, h, on, set } from "./dom.js";

/** @param {HTMLElement} panes The grid, whose `--split` is the share of its first pane. */
export function splitter(panes) {
  const attributes = { role: "separator", tabindex: 0, "aria-label": "Size of the details" };
  const element = h("div", { class: "splitter", ...attributes });
  /** @param {number} percent */
  const resize = (percent) => {
    const bounded = Math.round(Math.min(Math.max(percent, 15), 80) * 10) / 10;
    panes.style.setProperty("--split", `${bounded}%`);
    set(element, { "aria-valuenow": bounded });
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const box = panes.getBoundingClientRect();
    const isStacked = element.offsetWidth > element.offsetHeight;
    const across = (event.clientX - box.left) / box.width;
    resize(100 * (isStacked ? (event.clientY - box.top) / box.height : across));
  };
  return on(element, {
    pointerdown(down) {
      down.preventDefault();
      drag(element, down, follow);
    },
    keydown(event) {
      const step = { ArrowLeft: -4, ArrowUp: -4, ArrowRight: 4, ArrowDown: 4 }[event.key];
      if (step) resize(parseFloat(getComputedStyle(panes).getPropertyValue("--split")) + step);
    },
  });
}
