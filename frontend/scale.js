/** A slider with no handle until it is touched, so that nothing anchors the answer. */

import { actions, button, el } from "./dom.js";
import { ENTER, pressed } from "./input.js";
import { say } from "./texts.js";

/**
 * @param {object} shape
 * @param {string} shape.label
 * @param {number} shape.min
 * @param {number} shape.max
 * @param {number} shape.step
 * @param {(value: number) => string} [shape.format]
 * @param {string[]} [shape.ends] Words for the two ends, instead of their values.
 */
export function scale({ label, min, max, step, format = String, ends = [min, max].map(format) }) {
  const input = el("input", { type: "range", min, max, step, "aria-label": label });
  const track = el("div", { class: "slider untouched" }, input);
  const value = el("output");
  const labels = el("div", { class: "ends" }, ...ends.map((end) => el("span", {}, end)));
  const confirm = button(say("confirm"));
  confirm.disabled = true;

  // Arrow keys start from a random place, since the middle would be an anchor too.
  input.valueAsNumber = min + Math.random() * (max - min);
  input.oninput = reveal;
  // Safari on a touch screen moves only a handle that is grabbed, and this one cannot be seen.
  input.onpointerdown = input.onpointermove = (event) => {
    if (!event.buttons) return;
    const { left, width } = input.getBoundingClientRect();
    const handle = 1.5 * parseFloat(getComputedStyle(document.documentElement).fontSize);
    input.valueAsNumber =
      min + ((event.clientX - left - handle / 2) / (width - handle)) * (max - min);
    reveal();
  };

  function reveal() {
    track.classList.remove("untouched");
    value.textContent = input.ariaValueText = format(input.valueAsNumber);
    confirm.disabled = false;
  }

  return {
    line: el("div", { class: "scale" }, value, track, labels),
    controls: [el("p", { class: "quiet hint" }, say("slider_hint")), actions(confirm)],
    value: () => input.valueAsNumber,
    /**
     * @param {AbortSignal} signal
     * @param {number} [onset] As for `pressed`.
     */
    confirmed(signal, onset) {
      input.focus({ preventScroll: true });
      return pressed([confirm], [ENTER], signal, { accept: () => !confirm.disabled, onset });
    },
  };
}
