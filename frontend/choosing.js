/** A choice among options side by side, by click, touch or key, with no time limit. */

/** @import { Context } from "./types.js" */
import { pause } from "./clock.js";
import { el, show } from "./dom.js";
import { digitKeys, pressed, timing } from "./input.js";
import { say } from "./texts.js";

const HIGHLIGHT_MS = 250;
const ARROWS = [
  { code: "ArrowLeft", label: "←" },
  { code: "ArrowRight", label: "→" },
];

/**
 * A button and keys for each face: the arrows for two, and the digits for any number.
 * @param {HTMLElement[]} faces
 */
export function choices(faces) {
  const arrows = faces.length === 2 ? ARROWS : [];
  const buttons = faces.map((face, place) =>
    el("button", { class: "choice" }, face, el("kbd", {}, arrows[place]?.label ?? `${place + 1}`)),
  );
  const keys = faces.map((_, place) => [...digitKeys(place), arrows[place]?.code]);
  return { buttons, keys, grid: el("div", { class: `choices of-${faces.length}` }, ...buttons) };
}

/**
 * @param {Context} context
 * @param {string} title
 * @param {HTMLElement[]} faces
 * @param {(string | number)[]} values What `choice` is for each face.
 */
export async function chooseAmong({ root, signal, save }, title, faces, values) {
  const { buttons, keys, grid } = choices(faces);
  show(root, "centred", title, grid, el("p", { class: "quiet keys" }, say("choose_hint")));
  const press = await pressed(buttons, keys, signal);
  buttons[press.index].classList.add("chosen");
  await Promise.all([save({ choice: values[press.index], ...timing(press) }), pause(HIGHLIGHT_MS)]);
}
