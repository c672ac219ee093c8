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

const MEASURED_FRAMES = 24;
const REMEMBERED_FRAMES = 240;

/** @type {number[]} The latest gaps between frames, which follow a window to another screen. */
const gaps = [];

/** The mean of the gaps near the median: dropped frames are ignored, and rounding averages out. */
function framePeriod() {
  const median = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const regular = gaps.filter((gap) => Math.abs(gap - median) <= median / 4);
  return regular.reduce((sum, gap) => sum + gap) / regular.length;
}

/**
 * Displays that last a whole number of frames. Each `await` returns inside a frame's callback, so
 * whatever is changed straight after it is painted in that frame.
 */
export class Timeline {
  /** The time of the present frame. */
  now = NaN;
  #signal;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /** Waits until what was prepared has been laid out, and the screen's rate is known. */
  async start() {
    await this.#step();
    do await this.#step();
    while (gaps.length < MEASURED_FRAMES);
    return this;
  }

  /**
   * Keeps what is on screen for the nearest whole number of frames, and reports how that went.
   * @param {number} ms
   * @param {() => unknown} [done] Ends the display early.
   */
  async hold(ms, done = () => false) {
    const onset = this.now;
    const period = framePeriod();
    const frames = Math.round(ms / period);
    let dropped = 0;
    // Going by the time rather than the count means that a dropped frame does not add to it.
    while (this.now - onset < (frames - 0.5) * period && !done()) {
      const before = this.now;
      await this.#step();
      // Gap by gap, since a small error in the period would add up over a long display.
      dropped += Math.max(0, Math.round((this.now - before) / period) - 1);
    }
    return {
      shown_ms: Math.round((this.now - onset) * 100) / 100,
      dropped_frames: dropped,
      frame_ms: Math.round(period * 1000) / 1000,
    };
  }

  async #step() {
    const time = await nextFrame();
    this.#signal.throwIfAborted();
    if (time > this.now && gaps.push(time - this.now) > REMEMBERED_FRAMES) gaps.shift();
    this.now = time;
  }
}
