/** A choice among two or six lotteries. */

/** @import { Screen } from "/static/player/types.js" */
import { chooseAmong } from "/static/player/choosing.js";
import { disc } from "/static/player/disc.js";
import { say } from "/static/player/texts.js";

/** @type {Screen} */
export default function choose(context) {
  const { trial } = context;
  const options = [1, 2, 3, 4, 5, 6].filter((option) => `high_${option}` in trial);
  const discs = options.map((option) =>
    disc({ high: trial[`high_${option}`], low: trial[`low_${option}`] }),
  );
  return chooseAmong(context, say("choose_title"), discs, options);
}
