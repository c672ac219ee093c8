/** A lottery as a disc in two equal halves, one per amount. */

import { el } from "./dom.js";
import { cash, say } from "./texts.js";

/** @param {Record<string, any>} lottery Its `high` and `low`, and which side `won` if it was played. */
export function disc({ high, low, won }) {
  const label = say("lottery", { high: cash(high), low: cash(low) });
  /** @type {(side: string, amount: number) => HTMLElement} */
  const half = (side, amount) =>
    el(
      "span",
      { class: `half ${side}`, "data-lost": Boolean(won) && won !== side },
      el("b", {}, cash(amount)),
      el("small", {}, say("chance")),
    );
  return el(
    "span",
    { class: "disc", role: "img", "aria-label": label },
    half("high", high),
    half("low", low),
  );
}
