/** A choice between a sure amount and an even chance of a prize. */

/** @import { Screen } from "/static/player/types.js" */
import { chooseAmong } from "/static/player/choosing.js";
import { disc } from "/static/player/disc.js";
import { el } from "/static/player/dom.js";
import { cash, say } from "/static/player/texts.js";

/** @type {Screen} */
export default function offer(context) {
  const { payoff, sure, lottery_side } = context.trial;
  /** @type {Record<string, HTMLElement>} */
  const faces = {
    lottery: disc({ high: payoff, low: 0 }),
    sure: el(
      "span",
      { class: "disc sure" },
      el("b", {}, cash(sure)),
      el("small", {}, say("for_sure")),
    ),
  };
  const order = lottery_side === "left" ? ["lottery", "sure"] : ["sure", "lottery"];
  return chooseAmong(
    context,
    say("offer_title"),
    order.map((name) => faces[name]),
    order,
  );
}
