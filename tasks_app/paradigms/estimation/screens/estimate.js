/** A cross, a brief cloud, an estimate on a slider and, in the feedback phase, the true count. */

/** @import { Screen } from "/static/player/types.js" */
import { arena, fixation } from "/static/player/arena.js";
import { Timeline } from "/static/player/clock.js";
import { el } from "/static/player/dom.js";
import { timing } from "/static/player/input.js";
import { interlude } from "/static/player/interlude.js";
import { scale } from "/static/player/scale.js";
import { say } from "/static/player/texts.js";
import { cloud } from "./cloud.js";

/** @type {Screen} */
export default async function estimate({ trial, stage: { options }, root, signal, save }) {
  const title = say("estimate_title");
  const slider = scale({ label: title, min: trial.prior_min, max: trial.prior_max, step: 1 });
  slider.line.style.setProperty(
    "--share",
    `${(trial.prior_max - trial.prior_min) / options.widest}`,
  );
  const cross = fixation();
  const dots = el("div", {}, cloud(trial));
  const question = el("div", {}, el("h1", {}, title), slider.line, ...slider.controls);
  const only = arena(root, cross, dots, question);

  const timeline = await new Timeline(signal).start();
  only(cross);
  await timeline.hold(options.fixation_ms);
  only(dots);
  const shown = await timeline.hold(options.cloud_ms);
  only(question);
  const press = await slider.confirmed(signal, timeline.now);
  const estimate = slider.value();
  await save({ estimate, ...shown, ...timing(press) });

  if (trial.phase === "feedback") {
    const yours = el("p", {}, say("truth_text", { estimate }));
    await interlude({ root, signal }, say("truth_title", trial), yours);
  }
}
