/** A choice among two or six lotteries. */

/** @import { Screen } from "/static/player/types.js" */
import { nextFrame, pause } from "/static/player/clock.js";
import { el, show } from "/static/player/dom.js";
import { digitKeys, pressed, timing } from "/static/player/input.js";
import { say } from "/static/player/texts.js";
import { disc } from "./disc.js";

const HIGHLIGHT_MS = 250;
const ARROWS = [
  { code: "ArrowLeft", label: "←" },
  { code: "ArrowRight", label: "→" },
];

/** @type {Screen} */
export default async function choose({ trial, root, signal }) {
  const count = Object.keys(trial).length / 2;
  const arrows = count === 2 ? ARROWS : [];
  const options = Array.from({ length: count }, (_, place) =>
    el(
      "button",
      { class: "lottery" },
      disc({ high: trial[`high_${place + 1}`], low: trial[`low_${place + 1}`] }),
      el("kbd", {}, arrows[place]?.label ?? `${place + 1}`),
    ),
  );
  const keys = options.map((_, place) => [...digitKeys(place), arrows[place]?.code]);
  const hint = el("p", { class: "quiet keys" }, say("choose_hint"));
  show(
    root,
    "centred",
    say("choose_title"),
    el("div", { class: `lotteries of-${count}` }, ...options),
    hint,
  );

  const [onset, press] = await Promise.all([nextFrame(), pressed(options, keys, signal)]);
  options[press.index].classList.add("chosen");
  await pause(HIGHLIGHT_MS);
  return { choice: press.index + 1, ...timing(press, onset) };
}
