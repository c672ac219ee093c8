/** Answers by mouse, keyboard or touch, with the time at which the person gave them. */

import { nextFrame } from "./clock.js";

/** @typedef {{ index: number, at: number, device: string }} Press */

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
 * Resolves with the first button that is clicked, or whose key goes down.
 * @param {HTMLElement[]} buttons
 * @param {string[][]} keys Per button, the keys by position (`KeyboardEvent.code`).
 * @param {AbortSignal} signal
 * @param {(index: number, at: number) => boolean} [accept] Return false to go on waiting.
 * @param {"click" | "pointerdown"} [gesture] Under a deadline, a button counts as it goes down.
 * @returns {Promise<Press>}
 */
export function pressed(buttons, keys, signal, accept = () => true, gesture = "click") {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  signal.addEventListener("abort", () => listening.abort(), options);
  return new Promise((resolve) => {
    /** @type {(index: number, event: Event) => void} */
    const take = (index, event) => {
      event.preventDefault();
      if (!accept(index, event.timeStamp)) return;
      listening.abort();
      resolve({ index, at: event.timeStamp, device: event.isTrusted ? device : "script" });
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
 * @param {number} onset
 */
export function timing(press, onset) {
  return { rt_ms: Math.max(0, Math.round((press.at - onset) * 10) / 10), device: press.device };
}

/**
 * The timing of a press, from the frame that shows what was just put on the page.
 * @param {Promise<Press>} pressing
 */
export async function timingOf(pressing) {
  const [onset, press] = await Promise.all([nextFrame(), pressing]);
  return timing(press, onset);
}

/** @param {KeyboardEvent} event */
function isAnswer(event) {
  const activates = ENTER.includes(event.code) || event.code === "Space";
  const forAButton = activates && event.target instanceof HTMLButtonElement;
  const shortcut = event.ctrlKey || event.metaKey || event.altKey;
  return !(event.repeat || shortcut || forAButton || document.querySelector("dialog[open]"));
}
