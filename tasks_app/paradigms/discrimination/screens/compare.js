/** Ten numerals in alternating colours, a choice of colour and, in practice, both averages. */

/** @import { Screen } from "/static/player/types.js" */
import { arena, fixation } from "/static/player/arena.js";
import { choices } from "/static/player/choosing.js";
import { Timeline } from "/static/player/clock.js";
import { el } from "/static/player/dom.js";
import { pressed, timing } from "/static/player/input.js";
import { interlude } from "/static/player/interlude.js";
import { decimal, say } from "/static/player/texts.js";

const COLOURS = ["red", "blue"];
const FIXATION_MS = 500;

/** @type {Screen} */
export default async function compare({ trial, stage: { options }, root, signal, save }) {
  const first = COLOURS.indexOf(trial.first_colour);
  const numerals = String(trial.numbers)
    .split(" ")
    .map((number, place) =>
      el("div", { class: `numeral ${COLOURS[(first + place) % 2]}` }, number),
    );
  const { buttons, keys, grid } = choices(
    COLOURS.map((colour) => el("b", { class: `swatch ${colour}` }, say(colour))),
  );
  const cross = fixation();
  const question = el("div", {}, el("h1", {}, say("compare_title")), grid);
  const only = arena(root, cross, ...numerals, question);

  const timeline = await new Timeline(signal).start();
  only(cross);
  const shown = { ...(await timeline.hold(FIXATION_MS)), shown_ms: 0, dropped_frames: 0 };
  for (const numeral of numerals) {
    only(numeral);
    const { shown_ms, dropped_frames } = await timeline.hold(options.number_ms);
    shown.shown_ms = Math.round((shown.shown_ms + shown_ms) * 100) / 100;
    shown.dropped_frames += dropped_frames;
  }

  const asked = trial.phase !== "watch";
  only(asked ? question : undefined);
  const press = asked && (await pressed(buttons, keys, signal, { onset: timeline.now }));
  await save({
    ...shown,
    ...(press && { choice: COLOURS[press.index], ...timing(press) }),
  });

  if (trial.phase !== "main") {
    const means = COLOURS.map((colour) => trial[`${colour}_mean`]);
    const digits = Math.max(1, ...means.map((mean) => `${mean}`.split(".")[1]?.length ?? 0));
    const averages = COLOURS.map((colour, place) =>
      el(
        "p",
        { class: `average ${colour}` },
        say("average", { colour: say(colour), average: decimal(means[place].toFixed(digits)) }),
      ),
    );
    const chosen = press && el("p", {}, say("you_chose", { colour: say(COLOURS[press.index]) }));
    await interlude({ root, signal }, say("averages_title"), ...averages, chosen);
  }
}
