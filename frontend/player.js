/** Shows whatever the server says is next: a trial, or a notice. */

/** @import { Outbox } from "./outbox.js" */
/** @import { Answer, Module, Screen, Stage } from "./types.js" */
/** @import { Uplink } from "./uplink.js" */
import { pause } from "./clock.js";
import { stay } from "./departure.js";
import { byId, paragraphs } from "./dom.js";
import { interlude } from "./interlude.js";
import { showBusy, showNotice } from "./notices.js";
import { config, say } from "./texts.js";

const BUSY_AFTER_MS = 400;
/** A wish to leave is kept in the outbox under this stage, so that it outlives the tab. */
const LEAVING = -1;

export class Player {
  #root = byId("stage");
  #progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  #uplink;
  #outbox;
  #interrupt = () => {};
  /** @type {{ stage: Stage, screen: Screen } | undefined} */
  #prepared;
  /** @type {Set<string>} The trials that the person may have seen already. */
  #seen = new Set();
  /** Whether a timed trial is running and has no answer yet. */
  #exposed = false;
  #justPlayed = false;

  /**
   * @param {Uplink} uplink
   * @param {Outbox} outbox
   */
  constructor(uplink, outbox) {
    this.#uplink = uplink;
    this.#outbox = outbox;
  }

  async run() {
    await this.#settle("connecting", {
      claim: true,
      begin: config.begin,
      automated: navigator.webdriver,
    });
    // Reloading after this visit must not begin the next one.
    const address = new URL(location.href);
    address.searchParams.delete("begin");
    history.replaceState(null, "", address);
    for (;;) {
      stay();
      const { reply, stage, nextTrial } = this.#uplink;
      document.body.dataset.state = reply.state;
      const leaving = this.#outbox.get(LEAVING, 0);
      if (leaving) {
        // Someone who stops keeps their answers, so those go first.
        if (leaving.answer.leave === "stop") await this.#settle("leaving");
        await this.#settle("leaving", leaving.answer);
        if (this.#outbox.get(LEAVING, 0) === leaving) await this.#outbox.remove(leaving);
      } else if (reply.state === "stage" && stage && nextTrial !== undefined) {
        this.#justPlayed = true;
        await this.#playTrial(stage.position, stage.content, nextTrial);
      } else if (reply.state === "stage" || this.#uplink.unsent.length) {
        await this.#settle("saving");
      } else {
        if (reply.account) this.#progress.value = this.#progress.max;
        const intent = await this.#untilOutdated(() =>
          showNotice(this.#root, reply, this.#justPlayed),
        );
        this.#justPlayed = false;
        if (intent) await this.#settle("connecting", intent);
      }
    }
  }

  /** @param {"stop" | "withdraw"} how */
  async leave(how) {
    await this.#outbox.add(LEAVING, 0, { leave: how });
    this.#interrupt();
  }

  /** The person cannot see the page, so a timed trial must stop. */
  lookAway() {
    if (this.#exposed) this.#interrupt();
  }

  /**
   * @param {number} position
   * @param {Stage} stage
   * @param {number} index
   */
  async #playTrial(position, stage, index) {
    const root = this.#root;
    const place = `${position}/${index}`;
    byId("visit").textContent =
      stage.visits > 1 ? say("visit", { visit: stage.visit, of: stage.visits }) : "";
    this.#progress.max = stage.total;
    this.#progress.value = stage.before + index;
    if (this.#prepared?.stage !== stage) {
      this.#prepared = { stage, screen: await this.#prepare(stage) };
      // Whichever page had this stage before may have got as far as showing this trial.
      if (stage.resumed) this.#seen.add(place);
      return;
    }
    const { screen } = this.#prepared;
    const again = stage.timed && this.#seen.has(place);
    const marks = {
      lost_focus: again,
      ...(stage.timed && { seen_twice: again }),
    };

    /** @type {Promise<void> | undefined} */
    let saving;
    /** @param {Answer} answer */
    const save = (answer) => {
      this.#exposed = false;
      return (saving ??= this.#outbox.add(position, index, { ...answer, ...marks }));
    };
    const play = async (/** @type {AbortSignal} */ signal) => {
      const away =
        document.hidden || !document.hasFocus() || document.querySelector("dialog[open]");
      const rest = index > 0 && index % stage.options.break_every === 0;
      if (again || rest || (stage.timed && away)) {
        Object.assign(root.dataset, { screen: "pause", trial: place });
        const why = rest ? "break" : "interrupted";
        await interlude({ root, signal }, say(`${why}_title`), ...paragraphs(say(`${why}_text`)));
      }
      marks.lost_focus ||= !document.hasFocus();
      addEventListener("blur", () => (marks.lost_focus = true), { signal });
      Object.assign(root.dataset, { screen: stage.screen, trial: place });
      this.#seen.add(place);
      this.#exposed = stage.timed;
      const answer = await screen({ trial: stage.trials[index], index, stage, root, signal, save });
      if (answer && !signal.aborted) save(answer);
    };
    // Feedback runs to its end, even if the answer has meanwhile completed the stage.
    await this.#untilOutdated(play, () => Boolean(saving));
    this.#exposed = false;
    root.dataset.screen = "";
    await saving;
    if (saving && !this.#outbox.durable) await this.#settle("saving");
  }

  /**
   * Runs a page until it resolves, or gives undefined once the server's word makes it obsolete.
   * @template Result
   * @param {(signal: AbortSignal) => Promise<Result>} page
   * @param {() => boolean} [letFinish]
   * @returns {Promise<Result | undefined>}
   */
  async #untilOutdated(page, letFinish = () => false) {
    const over = new AbortController();
    const situation = () => {
      const { state, position, account } = this.#uplink.reply;
      return [state, position, account?.due].join();
    };
    const shown = situation();
    /** @type {Promise<undefined>} */
    const interrupted = new Promise((resolve) => (this.#interrupt = () => resolve(undefined)));
    const check = () => situation() === shown || letFinish() || this.#interrupt();
    this.#uplink.addEventListener("change", check, over);
    try {
      return await Promise.race([interrupted, page(over.signal)]);
    } finally {
      over.abort();
    }
  }

  /**
   * @param {"connecting" | "saving" | "leaving"} notice Shown only if the wait is long enough to notice.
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

  /** @param {Stage} stage */
  async #prepare(stage) {
    try {
      /** @type {Module} */
      const module = await import(stage.module);
      await module.prepare?.(stage);
      return module.default;
    } catch (error) {
      // A browser remembers that an import failed, so only a new page can try it again.
      showBusy(this.#root, "connecting");
      await this.#uplink.settle();
      await pause(2000);
      location.reload();
      throw error;
    }
  }
}
