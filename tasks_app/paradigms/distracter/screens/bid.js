/** A bid for one good, then how sure the person is of it. Neither can be typed. */

/** @import { Screen } from "/static/player/types.js" */
import { el, show } from "/static/player/dom.js";
import { timing } from "/static/player/input.js";
import { scale } from "/static/player/scale.js";
import { cash, decimal, say } from "/static/player/texts.js";
import { picture } from "./goods.js";

export { prepare } from "./goods.js";

/** @type {Screen} */
export default async function bid({ trial, stage: { options }, root, signal }) {
  /** @param {Parameters<typeof scale>[0]} shape */
  async function ask(shape) {
    const slider = scale(shape);
    const good = el("div", { class: "appraised" }, picture(trial.item));
    show(root, "centred", shape.label, good, slider.line, ...slider.controls);
    const press = await slider.confirmed(signal);
    return { value: slider.value(), press };
  }

  const { value, press } = await ask({
    label: say("bid_title"),
    min: 0,
    max: options.highest,
    step: 0.1,
    format: cash,
  });
  const answer = { bid: value, ...timing(press) };
  if (!options.ask_certainty) return answer;

  const ends = [say("certainty_low"), say("certainty_high")];
  const rating = await ask({
    label: say("certainty_title"),
    min: 0,
    max: 10,
    step: 0.1,
    format: (sure) => decimal(sure.toFixed(1)),
    ends,
  });
  return { ...answer, certainty: rating.value };
}
