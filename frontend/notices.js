/** The pages between trials: waiting, the end of a visit, and the end of the study. */

/** @import { Account, Line, Reply } from "./types.js" */
import { howToComeBack, nextPerson, wayBack } from "./departure.js";
import { actions, button, el, paragraphs, show } from "./dom.js";
import { config, localTime, realCash, say } from "./texts.js";

/**
 * @param {HTMLElement} root
 * @param {string} name
 */
export function showBusy(root, name) {
  show(
    root,
    "centred",
    say(`${name}_title`),
    el("div", { class: "spinner" }),
    ...paragraphs(say(`${name}_text`)),
  );
}

/** @param {HTMLElement} root */
export function showBroken(root) {
  const reload = button(say("reload"));
  reload.onclick = () => location.reload();
  root.inert = false;
  show(root, "centred", say("broken_title"), ...paragraphs(say("broken_text")), actions(reload));
}

/**
 * Resolves with what the person asks the server for, if the notice has a button.
 * @param {HTMLElement} root
 * @param {Reply} reply
 * @param {boolean} justFinished Whether this page has shown trials since its last notice.
 * @returns {Promise<Record<string, unknown>>}
 */
export function showNotice(root, { state, account }, justFinished) {
  return new Promise((resolve) => {
    /** @type {(label: string, intent: Record<string, unknown>) => HTMLElement} */
    const ask = (label, intent) => {
      const go = button(label);
      go.onclick = () => resolve(intent);
      return actions(go);
    };
    if (state === "waiting") return showBusy(root, state);

    const visit = account?.visits_done ?? 0;
    const times = account?.closes_at && {
      opens: localTime(account.opens_at ?? account.closes_at),
      closes: localTime(account.closes_at),
    };
    const blanks = { visit, next: visit + 1, ...times };
    const name = account?.withdrawing ? "withdrawing" : state;
    const text = state === "between" ? `between_${account?.due ? "open" : "wait"}` : `${name}_text`;
    show(
      root,
      "centred",
      say(`${name}_title`, blanks),
      ...paragraphs(say(text, blanks)),
      state === "superseded" && ask(say("take_back"), { claim: true }),
      state === "between" && howToComeBack(),
      account?.return_url && wayBack(account.return_url, justFinished),
      state === "between" &&
        account?.due &&
        account.may_begin &&
        !(justFinished && account.return_url) &&
        ask(say("begin", blanks), { begin: true, claim: true }),
      account && config.labNumber
        ? el("p", { class: "lead" }, `${say("your_number")}: `, el("strong", {}, config.labNumber))
        : account?.code && copyable(say("code"), account.code, "code"),
      ["between", "paused", "stuck"].includes(state) &&
        account?.may_begin !== false &&
        personalLink(),
      account && account.lines.length > 0 && earnings(account),
      account && config.kiosk && nextPerson(config.kiosk),
    );
  });
}

export function personalLink() {
  const box = copyable(say("link"), location.origin + location.pathname, "link");
  box.append(el("p", { class: "quiet" }, say("link_text")));
  return box;
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} style
 */
function copyable(label, value, style) {
  const text = el("code", { class: style }, value);
  const copy = button(say("copy"), "");
  copy.onclick = async () => {
    getSelection()?.selectAllChildren(text);
    // The clipboard API needs HTTPS, which a lab room may lack.
    if (document.execCommand("copy")) copy.textContent = say("copied");
  };
  return el(
    "div",
    { class: "callout" },
    el("strong", {}, label),
    el("div", { class: "copyable" }, text, copy),
  );
}

/** @param {Account} account */
function earnings({ lines, total, visits }) {
  /** @param {Line} line */
  function label({ kind, visit, if_drawn }) {
    let line = say(`line_${kind}`);
    if (visits > 1) line = say("line_of_visit", { line, visit });
    return if_drawn ? say("line_if_drawn", { line }) : line;
  }
  /** @type {(name: string, value: string) => HTMLElement} */
  const row = (name, value) => el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, value));
  const rows = lines.map((line) => row(label(line), line.good || realCash(line.amount)));
  return el(
    "table",
    {},
    el("tbody", {}, ...rows),
    el("tfoot", {}, row(say("total"), realCash(total))),
  );
}
