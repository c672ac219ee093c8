/** Pages that picture lotteries: the instructions, and the payment draws. */

/** @import { Screen } from "/static/player/types.js" */
import { el } from "/static/player/dom.js";
import pages from "/static/player/screens/pages.js";
import { disc } from "./disc.js";

/** @type {Screen} */
export default function explain(context) {
  return pages(
    context,
    (page) => page.lotteries && el("div", { class: "discs" }, ...page.lotteries.map(disc)),
  );
}
