/** A comprehension question. A mistake gets the explanation, and another go. */

/** @import { Screen } from "../types.js" */
import { pause } from "../clock.js";
import { el, markup, show } from "../dom.js";
import { digitKeys, pressed, timing } from "../input.js";
import { say } from "../texts.js";

/** @type {Screen} */
export default async function question({ trial, index, stage, root, signal }) {
  /** @type {HTMLElement[]} */
  const options = trial.options.map((/** @type {string} */ text, /** @type {number} */ place) =>
    el("button", { class: "option" }, el("kbd", { "aria-hidden": "true" }, `${place + 1}`), text),
  );
  const feedback = el("div", { class: "feedback", role: "alert" });
  const title = say("question", { number: index + 1, of: stage.trials.length });
  show(
    root,
    "reading",
    title,
    el("div", { class: "lead" }, ...markup(trial.html.question)),
    ...options,
    feedback,
  );

  let mistakes = 0;
  /** @param {number} place */
  const accept = (place) => {
    options.forEach((each, other) =>
      each.classList.toggle("wrong", other === place && place !== trial.correct),
    );
    if (place === trial.correct) return true;
    mistakes += 1;
    feedback.replaceChildren(
      el("strong", {}, say("wrong")),
      " ",
      ...markup(trial.html.explanation),
      ` ${say("try_again")}`,
    );
    return false;
  };
  const keys = options.map((_, place) => digitKeys(place));
  const press = await pressed(options, keys, signal, { accept });
  feedback.replaceChildren();
  options[trial.correct].classList.add("right");
  await pause(400);
  return { option: trial.correct, mistakes, ...timing(press) };
}
