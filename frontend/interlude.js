/** A page between trials that only asks the person to go on: feedback, or a pause. */

/** @import { Child } from "./dom.js" */
import { actions, button, show } from "./dom.js";
import { ENTER, pressed } from "./input.js";
import { say } from "./texts.js";

/**
 * @param {{ root: HTMLElement, signal: AbortSignal }} context
 * @param {string} title
 * @param {Child[]} children
 */
export async function interlude({ root, signal }, title, ...children) {
  signal.throwIfAborted();
  const next = button(say("next"));
  show(root, "centred", title, ...children, actions(next));
  await pressed([next], [ENTER], signal);
}
