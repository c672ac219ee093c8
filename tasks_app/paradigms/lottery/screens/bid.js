/** A bid for one lottery, typed or set on a slider that starts at a random place. */

/** @import { Screen } from "/static/player/types.js" */
import { button, el, show } from "/static/player/dom.js";
import { ENTER, pressed, timing } from "/static/player/input.js";
import { cash, config, decimal, parseAmount, say } from "/static/player/texts.js";
import { disc } from "/static/player/disc.js";

/** @type {Screen} */
export default async function bid({ trial, root, signal }) {
  const { high, low } = trial;
  const slider = el("input", {
    type: "range",
    min: low,
    max: high,
    step: 0.1,
    value: trial.slider_start,
    "aria-label": say("bid_slider"),
  });
  const typed = el("input", { id: "bid", inputmode: "decimal", autocomplete: "off", size: 6 });
  const hint = el("p", { class: "quiet bid-hint", role: "status" }, say("bid_hint"));
  const confirm = button(say("confirm"));
  show(
    root,
    "centred",
    say("bid_title"),
    el("div", { class: "discs" }, disc(trial)),
    el("div", { class: "slider" }, cash(low), slider, cash(high)),
    el(
      "div",
      { class: "bid" },
      el("label", { for: "bid" }, `${say("bid_label")} ${config.unit}`),
      typed,
      confirm,
    ),
    hint,
  );
  // On a touch screen, focus would raise the keyboard over the lottery.
  if (!matchMedia("(pointer: coarse)").matches) typed.focus({ preventScroll: true });

  // The box starts empty, so that nobody can pass the random start off as their bid with one key.
  slider.oninput = slider.onclick = () => (typed.value = decimal(slider.valueAsNumber.toFixed(2)));
  typed.oninput = () => {
    if (!problem()) slider.valueAsNumber = parseAmount(typed.value);
  };

  function problem() {
    const amount = parseAmount(typed.value);
    if (!(amount >= low && amount <= high))
      return say("bid_range", { low: cash(low), high: cash(high) });
    return Math.round(amount * 100) % 10
      ? say("bid_step", { example: cash(amount.toFixed(1)) })
      : "";
  }

  const accept = () => {
    hint.textContent = problem();
    hint.classList.add("feedback");
    return !problem();
  };
  const press = await pressed([confirm], [ENTER], signal, { accept });
  return { valuation: parseAmount(typed.value), ...timing(press) };
}
