/** Pages to read, with a way back through them. */

/** @import { Child } from "../dom.js" */
/** @import { Context } from "../types.js" */
import { pause } from "../clock.js";
import { actions, button, el, markup, show } from "../dom.js";
import { ENTER, pressed, timing } from "../input.js";
import { say } from "../texts.js";

// The second half of a double click lands on the old page, instead of skipping the new one.
const DOUBLE_CLICK_MS = 200;

/**
 * @param {Context} context
 * @param {(page: Record<string, any>) => Child} [illustrate] A paradigm's picture for a page.
 */
export default async function pages({ trial, root, signal }, illustrate = () => null) {
  const count = trial.pages.length;
  let onset;
  for (let number = 0; ;) {
    const page = trial.pages[number];
    const [next, back] = [button(say("next")), button(say("back"), "")];
    const place =
      count > 1 && el("span", { class: "quiet" }, say("page", { page: number + 1, of: count }));
    show(
      root,
      "reading",
      page.title,
      illustrate(page),
      ...markup(page.html),
      actions(place, number > 0 && back, next),
    );
    const press = await pressed([next, back], [ENTER], signal);
    onset ??= press.onset;
    await pause(DOUBLE_CLICK_MS);
    signal.throwIfAborted();
    number += press.index === 0 ? 1 : -1;
    if (number === count) return timing({ ...press, onset });
  }
}
