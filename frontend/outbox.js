/** Every answer of a run, kept in IndexedDB until the run ends. */

/** @import { Answer, Entry } from "./types.js" */
import { pause } from "./clock.js";

const STORE = "answers";
const STORAGE_TIMEOUT_MS = 3000;
const CLEARING_MS = 1000;

export class Outbox {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {IDBDatabase | undefined} */
  #database;
  /** Whether the connection has failed since it was opened. */
  #lost = false;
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
      const database = await this.#open();
      /** @type {Entry[]} */
      const saved = await result(
        database.transaction(STORE).objectStore(STORE).getAll(this.#from(-Infinity)),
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
    this.durable = await this.#write((store) => this.#put(store, entry));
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

  /**
   * @param {IDBObjectStore} store
   * @param {Entry} entry
   */
  #put(store, entry) {
    store.put(entry, [this.#run, entry.stage, entry.trial]);
  }

  async #open() {
    this.#database?.close();
    const opening = indexedDB.open("choicelab", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    this.#database = await result(opening);
    this.#database.onclose = () => (this.#lost = true);
    return this.#database;
  }

  /** @param {(store: IDBObjectStore) => void} change */
  async #write(change) {
    if (await this.#writeOnce(change)) return true;
    if (!this.durable) return false;
    // Storage worked until now. While a browser is clearing it, even opening it fails.
    await pause(CLEARING_MS);
    return this.#writeOnce(change);
  }

  /** @param {(store: IDBObjectStore) => void} change */
  async #writeOnce(change) {
    const known = this.#database;
    if (!known) return false;
    // A browser that closes the connection has usually deleted the data, so all is written again.
    const again = this.#lost;
    const written = await attempt(async () => {
      const database = again ? await this.#open() : known;
      const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
      const store = transaction.objectStore(STORE);
      if (again) this.#entries.forEach((entry) => this.#put(store, entry));
      change(store);
      await new Promise((resolve, reject) => {
        // A full disk shows only here, after the request itself has succeeded.
        transaction.onabort = reject;
        transaction.oncomplete = resolve;
      });
    });
    this.#lost = !written;
    return written;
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
