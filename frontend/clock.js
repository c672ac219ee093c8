/** Time. Only this module touches `requestAnimationFrame`. */

/**
 * The time of the frame that shows what was just put on the page.
 * @returns {Promise<number>}
 */
export function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/**
 * A pause that need not be exact.
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
