/** Pages that picture lotteries: the instructions, and the payment draws. */

/** @import { Screen } from "../types.js" */
import { el } from "../dom.js";
import pages from "./pages.js";
import { disc } from "../disc.js";

/** @type {Screen} */
export default function lotteryPages(context) {
  return pages(
    context,
    (page) => page.lotteries && el("div", { class: "discs" }, ...page.lotteries.map(disc)),
  );
}
