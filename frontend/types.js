/** The shapes that the player's modules pass around. The server's side is `tasks_app/situation.py`. */

/** @typedef {Record<string, any>} Answer */

/** @typedef {{ stage: number, trial: number, answer: Answer }} Entry */

/**
 * @typedef {object} Stage
 * @property {string} screen
 * @property {string} module
 * @property {Record<string, any>} options
 * @property {Record<string, any>[]} trials
 * @property {number} visit
 * @property {number} visits
 * @property {number} before Trials in this visit's earlier stages.
 * @property {number} total Trials in this visit.
 */

/**
 * @typedef {object} Account
 * @property {number} visits_done
 * @property {string} opens_at
 * @property {string} closes_at
 * @property {boolean} due
 * @property {{ visit: number, kind: string, amount: string, good: string }[]} lines
 * @property {string} total
 * @property {string | null} code
 */

/**
 * @typedef {object} Reply
 * @property {string} state
 * @property {{ status: "stored" | "duplicate" | "refused" }[]} receipts
 * @property {number} [position]
 * @property {number[]} [missing]
 * @property {Stage} [stage]
 * @property {Account} [account]
 */

/**
 * What a screen is given. It shows one trial in `root`, and resolves with the answer.
 * @typedef {object} Context
 * @property {Record<string, any>} trial
 * @property {number} index The trial's place in its stage, from 0.
 * @property {Stage} stage
 * @property {HTMLElement} root
 * @property {AbortSignal} signal Fires when the screen is over, answered or not.
 */

/** @typedef {(context: Context) => Promise<Answer>} Screen */

export {};
