/** A cloud and its count, for as long as the person likes. */

/** @import { Screen } from "/static/player/types.js" */
import { arena } from "/static/player/arena.js";
import { button, el } from "/static/player/dom.js";
import { ENTER, pressed, timing } from "/static/player/input.js";
import { say } from "/static/player/texts.js";
import { cloud } from "./cloud.js";

/** @type {Screen} */
export default async function learn({ trial, root, signal }) {
  const next = button(say("next"));
  const caption = el("div", { class: "caption" }, el("h1", {}, say("dots", trial)), next);
  const layer = el("div", {}, cloud(trial), caption);
  arena(root, layer)(layer);
  return timing(await pressed([next], [ENTER], signal));
}
