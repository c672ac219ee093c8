/** The goods' pictures, and their layout in a triangle. */

import { el } from "/static/player/dom.js";
import { keyLabel, learnKeyboard } from "/static/player/input.js";
import { config, say } from "/static/player/texts.js";

export const POSITIONS = ["left", "middle", "right"];
export const KEYS = [["KeyQ"], ["Space"], ["KeyP"]];

/** @type {Map<string, HTMLImageElement>} Each trial shows the very element that was decoded. */
const decoded = new Map();

/** Fetches and decodes every good's picture, so that no trial waits for one. */
export async function prepare() {
  const decoding = Object.entries(config.items).map(async ([key, { picture, name }]) => {
    const image =
      decoded.get(key) ??
      el("img", { src: picture, alt: name, decoding: "sync", draggable: "false" });
    await image.decode();
    decoded.set(key, image);
  });
  await Promise.all([...decoding, learnKeyboard()]);
}

/** @param {string} key */
export function picture(key) {
  return /** @type {HTMLImageElement} */ (decoded.get(key));
}

/**
 * Goods with their names.
 * @param {string[]} keys
 * @param {"button" | "span"} [tag]
 */
export function shelf(keys, tag = "span") {
  const tiles = keys.map((key) =>
    el(
      tag,
      { class: "good" },
      picture(key),
      el("span", { "aria-hidden": "true" }, config.items[key].name),
    ),
  );
  return { tiles, shelf: el("div", { class: "shelf" }, ...tiles) };
}

/** @param {(HTMLElement | string)[]} faces From left to right. */
export function triangle(faces) {
  const labels = [keyLabel(KEYS[0][0]), say("space"), keyLabel(KEYS[2][0])];
  const corners = faces.map((face, place) =>
    el("div", { class: `corner ${POSITIONS[place]}` }, face, el("kbd", {}, labels[place])),
  );
  return { corners, triangle: el("div", { class: "triangle" }, ...corners) };
}
