/** Answers by mouse, keyboard or touch, with the time at which the person gave them. */

import { nextFrame } from "./clock.js";

/** @typedef {{ index: number, onset: number, at: number, device: string }} Press */

let device = "mouse";

/** @type {Map<string, string>} What is printed on the key at each position, as far as we know. */
const printed = new Map();

addEventListener("pointerdown", (event) => (device = event.pointerType || "mouse"), true);
addEventListener(
  "keydown",
  (event) => {
    device = "keyboard";
    if (event.key?.length === 1 && !event.altKey) printed.set(event.code, event.key);
    // A held Enter or Space would otherwise click through one screen after another.
    if (event.repeat && (event.key === "Enter" || event.key === " ")) event.preventDefault();
  },
  true,
);

/**
 * Resolves with the first button that is clicked, or whose key goes down, once it can be seen.
 * @param {HTMLElement[]} buttons
 * @param {string[][]} keys Per button, the keys by position (`KeyboardEvent.code`).
 * @param {AbortSignal} signal
 * @param {object} [rules]
 * @param {(index: number, at: number) => boolean} [rules.accept] Return false to go on waiting.
 * @param {"click" | "pointerdown"} [rules.gesture] Under a deadline, a button counts as it goes down.
 * @param {number} [rules.onset] The time of the frame that shows the buttons, if not the next one.
 * @returns {Promise<Press>}
 */
export function pressed(buttons, keys, signal, rules = {}) {
  const { accept = () => true, gesture = "click" } = rules;
  let { onset = Infinity } = rules;
  if (onset === Infinity) nextFrame().then((time) => (onset = time));
  const listening = new AbortController();
  const options = { signal: listening.signal };
  signal.addEventListener("abort", () => listening.abort(), options);
  return new Promise((resolve) => {
    /** @type {(index: number, event: Event) => void} */
    const take = (index, event) => {
      event.preventDefault();
      const at = event.timeStamp;
      // An earlier press was meant for the screen before, which a slow device shows for longer.
      if (at <= onset || !accept(index, at)) return;
      listening.abort();
      resolve({ index, onset, at, device: event.isTrusted ? device : "script" });
    };
    buttons.forEach((each, index) =>
      each.addEventListener(gesture, (event) => take(index, event), options),
    );
    addEventListener(
      "keydown",
      (event) => {
        const index = keys.findIndex((codes) => codes.includes(event.code));
        if (index >= 0 && isAnswer(event)) take(index, event);
      },
      options,
    );
  });
}

/** Asks the browser for the keyboard's layout. Where it will not say, key presses teach us. */
export async function learnKeyboard() {
  /** @type {Map<string, string> | undefined} */
  const layout = await /** @type {any} */ (navigator).keyboard?.getLayoutMap().catch(() => {});
  layout?.forEach((letter, code) => printed.set(code, letter));
}

/** @param {string} code A letter key's position, such as `KeyQ`. */
export function keyLabel(code) {
  return (printed.get(code) ?? code.slice(-1)).toUpperCase();
}

export const ENTER = ["Enter", "NumpadEnter"];

/** @param {number} index The option, from 0. */
export function digitKeys(index) {
  return [`Digit${index + 1}`, `Numpad${index + 1}`];
}

/**
 * What every answer reports.
 * @param {Press} press
 */
export function timing({ onset, at, device }) {
  return { rt_ms: Math.round((at - onset) * 10) / 10, device };
}

/** @param {KeyboardEvent} event */
function isAnswer(event) {
  const activates = ENTER.includes(event.code) || event.code === "Space";
  const forAButton = activates && event.target instanceof HTMLButtonElement;
  const shortcut = event.ctrlKey || event.metaKey || event.altKey;
  return !(event.repeat || shortcut || forAButton || document.querySelector("dialog[open]"));
}
