// A strip of tabs, of which one shows its panel.

import { h, on, set } from "./dom.js";
import { button } from "./widgets.js";

/**
 * @typedef {object} Panel
 * @property {string} name
 * @property {HTMLElement} element
 * @property {() => void} [show] Called when it comes into view.
 * @property {() => void} focus
 */

export class Tabs {
  /**
   * @param {string} label
   * @param {Panel[]} panels
   * @param {(panel: Panel) => void} [change]
   */
  constructor(label, panels, change) {
    this.panels = panels;
    this.current = panels[0];
    this.change = change;
    this.buttons = panels.map(({ name, element }) => {
      const id = name.toLowerCase();
      set(element, { id, role: "tabpanel", "aria-label": name, hidden: true });
      return button(name, () => this.open(name), { role: "tab", "aria-controls": id });
    });
    const strip = h("div", { class: "tabs", role: "tablist", "aria-label": label }, this.buttons);
    this.element = on(strip, { keydown: (event) => this.#step(event) });
  }

  /** @param {string} name In any case. An unknown one opens the first panel. */
  open(name) {
    const found = this.panels.find((panel) => panel.name.toLowerCase() === name.toLowerCase());
    this.current = found ?? this.panels[0];
    this.panels.forEach((panel, index) => {
      const isOpen = panel === this.current;
      panel.element.hidden = !isOpen;
      set(this.buttons[index], { "aria-selected": isOpen, tabindex: isOpen ? 0 : -1 });
    });
    this.current.show?.();
    this.change?.(this.current);
    return this.current;
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const count = this.panels.length;
    const index = (this.panels.indexOf(this.current) + step + count) % count;
    this.open(this.panels[index].name);
    this.buttons[index].focus();
  }
}
