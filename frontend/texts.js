/** The study's wording and formats, which the server puts in the page. */

/**
 * @type {{
 *   run: string, syncUrl: string, currency: string, texts: Record<string, string>,
 *   items: Record<string, import("./types.js").Item>,
 * }}
 */
export const config = JSON.parse(document.getElementById("config")?.textContent ?? "");

/**
 * @param {string} key
 * @param {Record<string, string | number>} [blanks]
 */
export function say(key, blanks = {}) {
  return config.texts[key].replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
}

/** @param {number | string} amount */
export function cash(amount) {
  const value = Number(amount);
  return `${value < 0 ? "−" : ""}${config.currency}${Math.abs(value).toFixed(2)}`;
}

/**
 * An amount as people type it, such as `12,50` or `$ 12.5`; NaN if it is not one.
 * @param {string} typed
 */
export function parseAmount(typed) {
  const bare = typed.normalize("NFKC").replace(config.currency, "").trim().replace(",", ".");
  return /^(\d+\.?\d{0,2}|\.\d{1,2})$/.test(bare) ? Number(bare) : NaN;
}

/** @param {string} moment */
export function localTime(moment) {
  return new Date(moment).toLocaleString(document.documentElement.lang, {
    weekday: "long",
    day: "numeric",
    month: "long",
    hour: "numeric",
    minute: "2-digit",
  });
}
