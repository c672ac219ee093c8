/** Answers by mouse, keyboard or touch, with the time at which the person gave them. */

/** @typedef {{ index: number, at: number, device: string }} Press */

let device = "mouse";

addEventListener("pointerdown", (event) => (device = event.pointerType || "mouse"), true);
addEventListener(
  "keydown",
  (event) => {
    device = "keyboard";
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
 * @param {(index: number) => boolean} [accept] Return false to go on waiting.
 * @returns {Promise<Press>}
 */
export function pressed(buttons, keys, signal, accept = () => true) {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  signal.addEventListener("abort", () => listening.abort(), options);
  return new Promise((resolve) => {
    /** @type {(index: number, event: Event) => void} */
    const take = (index, event) => {
      event.preventDefault();
      if (!accept(index)) return;
      listening.abort();
      resolve({ index, at: event.timeStamp, device });
    };
    buttons.forEach((each, index) =>
      each.addEventListener("click", (event) => take(index, event), options),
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

/** @param {KeyboardEvent} event */
function isAnswer(event) {
  const activates = ENTER.includes(event.code) || event.code === "Space";
  const forAButton = activates && event.target instanceof HTMLButtonElement;
  const shortcut = event.ctrlKey || event.metaKey || event.altKey;
  return !(event.repeat || shortcut || forAButton || document.querySelector("dialog[open]"));
}
