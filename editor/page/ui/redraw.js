// Rebuilds a part of the page without taking it from under the user's hands.

import { fill } from "./dom.js";

/** A menu would close if it were replaced. Older browsers do not tell whether one is open. */
const TELLS_OPEN = CSS.supports("selector(:open)");
const IN_USE = TELLS_OPEN ? "[data-busy], select:open" : "[data-busy]";
for (const name of TELLS_OPEN ? [] : ["pointerdown", "change", "focusout", "keyup"]) {
  /** @param {Event} event */
  const follow = ({ target }) =>
    target instanceof HTMLSelectElement && setBusy(target, name === "pointerdown");
  addEventListener(name, follow, true);
}

/** A click is lost if its element is replaced between the press and the release. */
let isPressed = false;
addEventListener("pointerdown", (event) => (isPressed = event.button === 0), true);
// A browser's own menu swallows the release.
for (const name of ["pointerup", "pointercancel", "keydown", "change"]) {
  addEventListener(name, () => setTimeout(() => (isPressed = false)), true);
}

export function isPointerDown() {
  return isPressed;
}

/** @type {WeakMap<Element, number>} */
const waiting = new WeakMap();

/**
 * Marks a control as holding a change that is not yet saved.
 * @param {Element} control
 * @param {boolean} isBusy
 */
export function setBusy(control, isBusy) {
  control.toggleAttribute("data-busy", isBusy);
}

/**
 * Replaces the children once no control among them is busy. The focus returns to the element with
 * the same `data-focus`, or to the container if that is gone.
 * @param {HTMLElement} container
 * @param {() => import("./dom.js").Child[]} build
 * @param {() => void} [then]
 */
export function redraw(container, build, then) {
  clearTimeout(waiting.get(container));
  if ((isPressed && container.matches(":hover")) || container.querySelector(IN_USE)) {
    waiting.set(
      container,
      setTimeout(() => redraw(container, build, then), 40),
    );
    return;
  }
  const focused = document.activeElement;
  const hadFocus = focused !== container && container.contains(focused);
  const { scrollTop } = container;
  fill(container, build());
  container.scrollTop = scrollTop;
  if (hadFocus && !focusOn(container, focused?.getAttribute("data-focus") ?? "", false)) {
    container.tabIndex = -1;
    container.focus({ preventScroll: true });
  }
  then?.();
}

/**
 * Focuses the first control whose `data-focus` is `name`, and says whether there is one.
 * @param {Element} container
 * @param {string} name
 */
export function focusOn(container, name, scrolls = true) {
  const control = container.querySelector(`[data-focus="${CSS.escape(name)}"]:not(:disabled)`);
  if (!(control instanceof HTMLElement || control instanceof SVGElement)) return false;
  control.focus({ preventScroll: !scrolls });
  if (control instanceof HTMLInputElement) control.select();
  return true;
}
