/** Where timed stimuli appear. All are laid out ahead, so that showing one costs almost nothing. */

import { el } from "./dom.js";

/**
 * Puts the layers on the page, all hidden, and returns the function that shows just one.
 * @param {HTMLElement} root
 * @param {HTMLElement[]} layers
 */
export function arena(root, ...layers) {
  const box = el("section", { class: "arena", tabindex: -1 }, ...layers);
  /** @param {HTMLElement} [shown] */
  const only = (shown) => layers.forEach((layer) => (layer.inert = layer !== shown));
  only();
  root.replaceChildren(box);
  box.focus({ preventScroll: true });
  return only;
}

export function fixation() {
  return el("div", { class: "fixation", "aria-hidden": "true" }, "+");
}
