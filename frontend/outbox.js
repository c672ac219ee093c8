/** Every answer of a run, kept in IndexedDB until the run ends. */

/** @import { Answer, Entry } from "./types.js" */
import { pause } from "./clock.js";

const STORE = "answers";
const STORAGE_TIMEOUT_MS = 3000;

export class Outbox {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {IDBDatabase | undefined} */
  #database;
  #run;
  /** Whether the last answer would survive closing the tab. */
  durable = false;

  /** @param {string} run Keeps apart the people who share a browser. */
  constructor(run) {
    this.#run = run;
  }

  /** Loads what other pages left. Without storage, answers are kept in memory only. */
  async load() {
    await attempt(async () => {
      const opening = indexedDB.open("choicelab", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      this.#database = await result(opening);
      /** @type {Entry[]} */
      const saved = await result(
        this.#database.transaction(STORE).objectStore(STORE).getAll(this.#from(-Infinity)),
      );
      for (const entry of saved) this.#entries.set(`${entry.stage}/${entry.trial}`, entry);
    });
  }

  /**
   * @param {number} stage
   * @param {number} trial
   */
  get(stage, trial) {
    return this.#entries.get(`${stage}/${trial}`);
  }

  /**
   * @param {number} stage
   * @param {number} trial
   * @param {Answer} answer
   */
  async add(stage, trial, answer) {
    const entry = { stage, trial, answer };
    this.#entries.set(`${stage}/${trial}`, entry);
    this.durable = await this.#write((store) => store.put(entry, [this.#run, stage, trial]));
  }

  /** @param {Entry} entry */
  remove({ stage, trial }) {
    this.#entries.delete(`${stage}/${trial}`);
    return this.#write((store) => store.delete([this.#run, stage, trial]));
  }

  /** Forgets the answers. Entries under a negative stage are not answers, and stay. */
  clear() {
    for (const [key, { stage }] of this.#entries) if (stage >= 0) this.#entries.delete(key);
    return this.#write((store) => store.delete(this.#from(0)));
  }

  /** @param {number} stage */
  #from(stage) {
    return IDBKeyRange.bound([this.#run, stage], [this.#run, Infinity]);
  }

  /** @param {(store: IDBObjectStore) => void} change */
  #write(change) {
    return attempt(
      () =>
        new Promise((resolve, reject) => {
          if (!this.#database) throw new Error("No storage");
          const transaction = this.#database.transaction(STORE, "readwrite");
          // A full disk shows only here, after the request itself has succeeded.
          transaction.onabort = reject;
          transaction.oncomplete = resolve;
          change(transaction.objectStore(STORE));
        }),
    );
  }
}

/**
 * Whether the work succeeded. Storage may be blocked or full, or may never answer.
 * @param {() => Promise<unknown>} work
 */
function attempt(work) {
  const outcome = work().then(
    () => true,
    () => false,
  );
  return Promise.race([outcome, pause(STORAGE_TIMEOUT_MS).then(() => false)]);
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
