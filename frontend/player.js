/** Shows whatever the server says is next: a trial, or a notice. */

/** @import { Outbox } from "./outbox.js" */
/** @import { Screen, Stage } from "./types.js" */
/** @import { Uplink } from "./uplink.js" */
import { pause } from "./clock.js";
import { byId } from "./dom.js";
import { showBusy, showNotice } from "./notices.js";
import { say } from "./texts.js";

const BUSY_AFTER_MS = 400;

export class Player {
  #root = byId("stage");
  #progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  #uplink;
  #outbox;
  #interrupt = () => {};
  /** @type {Record<string, unknown> | undefined} */
  #leaving;
  /** @type {Map<string, Screen>} */
  #screens = new Map();

  /**
   * @param {Uplink} uplink
   * @param {Outbox} outbox
   */
  constructor(uplink, outbox) {
    this.#uplink = uplink;
    this.#outbox = outbox;
  }

  async run() {
    await this.#settle("connecting", { claim: true });
    for (;;) {
      const { reply, stage, nextTrial } = this.#uplink;
      document.body.dataset.state = reply.state;
      if (this.#leaving) {
        // Someone who stops keeps their answers, so those go first.
        if (this.#leaving.leave === "stop") await this.#settle("saving");
        await this.#settle("saving", this.#leaving);
        this.#leaving = undefined;
      } else if (reply.state === "stage" && stage && nextTrial !== undefined) {
        await this.#playTrial(stage.position, stage.content, nextTrial);
      } else if (reply.state === "stage" || this.#uplink.unsent.length) {
        await this.#settle("saving");
      } else {
        if (reply.account) this.#progress.value = this.#progress.max;
        const intent = await this.#untilOutdated(() => showNotice(this.#root, reply));
        if (intent) await this.#settle("connecting", intent);
      }
    }
  }

  /** @param {"stop" | "withdraw"} how */
  leave(how) {
    this.#leaving = { leave: how };
    this.#interrupt();
  }

  /**
   * @param {number} position
   * @param {Stage} stage
   * @param {number} index
   */
  async #playTrial(position, stage, index) {
    byId("visit").textContent =
      stage.visits > 1 ? say("visit", { visit: stage.visit, of: stage.visits }) : "";
    this.#progress.max = stage.total;
    this.#progress.value = stage.before + index;
    let lostFocus = document.hidden;
    const answer = await this.#untilOutdated(async (signal) => {
      const screen = await this.#load(stage.module);
      signal.throwIfAborted();
      addEventListener("blur", () => (lostFocus = true), { signal });
      Object.assign(this.#root.dataset, { screen: stage.screen, trial: `${position}/${index}` });
      return screen({ trial: stage.trials[index], index, stage, root: this.#root, signal });
    });
    this.#root.dataset.screen = "";
    if (!answer) return;
    await this.#outbox.add(position, index, { ...answer, lost_focus: lostFocus });
    if (!this.#outbox.durable) await this.#settle("saving");
  }

  /**
   * Runs a page until it resolves, or gives undefined once the server's word makes it obsolete.
   * @template Result
   * @param {(signal: AbortSignal) => Promise<Result>} page
   * @returns {Promise<Result | undefined>}
   */
  async #untilOutdated(page) {
    const over = new AbortController();
    const situation = () => {
      const { state, position, account } = this.#uplink.reply;
      return [state, position, account?.due].join();
    };
    const shown = situation();
    /** @type {Promise<undefined>} */
    const interrupted = new Promise((resolve) => (this.#interrupt = () => resolve(undefined)));
    this.#uplink.addEventListener("change", () => situation() === shown || this.#interrupt(), over);
    try {
      return await Promise.race([interrupted, page(over.signal)]);
    } finally {
      over.abort();
    }
  }

  /**
   * @param {"connecting" | "saving"} notice Shown only if the wait is long enough to notice.
   * @param {Record<string, unknown>} [intent]
   */
  async #settle(notice, intent) {
    this.#root.inert = true;
    const timer = setTimeout(() => {
      this.#root.inert = false;
      showBusy(this.#root, notice);
    }, BUSY_AFTER_MS);
    if (intent?.claim) await this.#outbox.load();
    await this.#uplink.settle(intent);
    clearTimeout(timer);
    this.#root.inert = false;
  }

  /** @param {string} module */
  async #load(module) {
    let screen = this.#screens.get(module);
    if (!screen) {
      try {
        screen = /** @type {Screen} */ ((await import(module)).default);
      } catch (error) {
        // A browser remembers that an import failed, so only a new page can try it again.
        await this.#settle("connecting");
        await pause(2000);
        location.reload();
        throw error;
      }
      this.#screens.set(module, screen);
    }
    return screen;
  }
}
