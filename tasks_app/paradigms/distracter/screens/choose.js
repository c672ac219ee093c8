/** A cross, then three goods until a choice or the deadline, then the pick or "too slow". */

/** @import { Press } from "/static/player/input.js" */
/** @import { Screen } from "/static/player/types.js" */
import { arena, fixation } from "/static/player/arena.js";
import { Timeline, pause } from "/static/player/clock.js";
import { el } from "/static/player/dom.js";
import { pressed, timing } from "/static/player/input.js";
import { say } from "/static/player/texts.js";
import { KEYS, POSITIONS, picture, triangle } from "./goods.js";

export { prepare } from "./goods.js";

const HIGHLIGHT_MS = 500;
const TOO_SLOW_MS = 2000;
const LATE_EVENTS_MS = 100;

/** @type {Screen} */
export default async function choose({ trial, stage: { options }, root, signal, save }) {
  const order = POSITIONS.map((position) =>
    [1, 2, 3].find((option) => trial[`position_${option}`] === position),
  );
  const goods = triangle(order.map((option) => picture(trial[`item_${option}`])));
  const cross = fixation();
  const offer = el("div", { role: "group", "aria-label": say("pick_title") }, goods.triangle);
  const tooSlow = el("div", {}, el("h1", {}, say("too_slow")));
  const only = arena(root, cross, offer, tooSlow);

  const timeline = await new Timeline(signal).start();
  only(cross);
  await timeline.hold(trial.fixation_ms);
  only(offer);
  const onset = timeline.now;
  /** @type {Press | undefined} */
  let press;
  /** @type {(index: number, at: number) => boolean} */
  const accept = (_, at) => at <= onset + options.deadline_ms;
  const pressing = pressed(goods.corners, KEYS, signal, { accept, gesture: "pointerdown", onset });
  pressing.then((first) => (press = first));
  const shown = await timeline.hold(options.deadline_ms, () => press);
  if (!press) {
    // A key that went down in time may still be on its way to us.
    offer.style.opacity = "0";
    await pause(LATE_EVENTS_MS);
    offer.style.opacity = "";
    signal.throwIfAborted();
  }

  if (press) goods.corners[press.index].classList.add("chosen");
  else only(tooSlow);
  const answer = press ? { choice: order[press.index], ...timing(press) } : { choice: null };
  await Promise.all([save({ ...answer, ...shown }), pause(press ? HIGHLIGHT_MS : TOO_SLOW_MS)]);
}
