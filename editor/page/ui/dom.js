// Builds elements. A string only ever becomes a text node or an attribute's value, never markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {{[K in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[K]) => void}} Handlers */

/**
 * An HTML element. An attribute that is `false` or absent is left out.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {Attributes | string} [attributes] A string is the class.
 * @param {...(Child | Child[])} children
 */
export function h(name, attributes = {}, ...children) {
  return fill(set(document.createElement(name), attributes), ...children);
}

/**
 * An SVG element, as `h` makes one of HTML.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} name
 * @param {Attributes | string} [attributes]
 * @param {...(Child | Child[])} children
 */
export function svg(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  return fill(set(element, attributes), ...children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes
 */
export function set(element, attributes) {
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const given = children.flat().filter((child) => child != null && child !== false);
  element.replaceChildren(...given.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Handlers} handlers
 */
export function on(element, handlers) {
  for (const [name, handler] of Object.entries(handlers)) {
    element.addEventListener(name, /** @type {EventListener} */ (handler));
  }
  return element;
}

/**
 * Sets text only if it differs, so that a selection in it lasts and nothing is laid out anew.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Follows a drag that began with `down`, until the pointer is released or lost.
 * @param {Element} element
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} move
 * @param {() => void} [end]
 */
export function drag(element, down, move, end) {
  if (down.button !== 0) return;
  const over = new AbortController();
  const options = { signal: over.signal };
  const finish = () => {
    over.abort();
    end?.();
  };
  element.setPointerCapture(down.pointerId);
  element.addEventListener("pointermove", /** @type {EventListener} */ (move), options);
  element.addEventListener("pointerup", finish, options);
  element.addEventListener("pointercancel", finish, options);
}

/** @type {WeakMap<Element, () => void>} */
const unseen = new WeakMap();
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) unseen.get(target)?.();
    if (isIntersecting || !target.isConnected) sight.unobserve(target);
  }
});

/**
 * Calls `use` once, when an element first comes into view.
 * @template {Element} E
 * @param {E} element
 * @param {() => void} use
 */
export function whenSeen(element, use) {
  unseen.set(element, use);
  sight.observe(element);
  return element;
}
