/** Getting to know the precise goods: in the lab for a set time, or online through their cards. */

/** @import { Screen } from "/static/player/types.js" */
import { actions, button, el, paragraphs, show } from "/static/player/dom.js";
import { ENTER, pressed, timing } from "/static/player/input.js";
import { config, say } from "/static/player/texts.js";
import { shelf } from "./goods.js";

export { prepare } from "./goods.js";

/** @type {Screen} */
export default async function inspect({ trial, stage, root, signal }) {
  const mode = trial.cards ? "cards" : "lab";
  const goods = shelf(trial.items, trial.cards ? "button" : "span");
  const status = el("span", { class: "quiet" });
  const next = button(say("next"));
  show(
    root,
    "centred",
    say(`inspect_${mode}_title`),
    el("p", {}, say(`inspect_${mode}_text`)),
    goods.shelf,
    actions(status, next),
  );

  const opened = new Set();
  // The server's clock counts, so reloading neither restarts the wait nor skips it.
  const readyAt = stage.issuedAt + trial.seconds * 1000;
  function update() {
    const left = Math.max(0, Math.ceil((readyAt - performance.now()) / 1000));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    const count = say("inspect_count", { opened: opened.size, of: trial.items.length });
    status.textContent = trial.cards ? count : left ? say("inspect_wait", { time }) : "";
    next.disabled = trial.cards ? opened.size < trial.items.length : left > 0;
  }
  update();
  const ticking = setInterval(update, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));

  if (trial.cards) {
    goods.tiles.forEach((tile, place) =>
      tile.addEventListener("click", () => {
        openCard(root, trial.items[place]);
        opened.add(place);
        tile.classList.add("opened");
        update();
      }),
    );
  }
  const press = await pressed([next], [ENTER], signal, { accept: () => !next.disabled });
  return { opened: opened.size, ...timing(press) };
}

/**
 * @param {HTMLElement} root
 * @param {string} key
 */
function openCard(root, key) {
  const { name, description, picture, photos } = config.items[key];
  const close = button(say("close"));
  const pictures = [
    el("img", { src: picture, alt: "" }),
    ...photos.map((src) => el("img", { src, alt: say("photo") })),
  ];
  const card = el(
    "dialog",
    { class: "card", "aria-label": name },
    el("h2", {}, name),
    ...pictures,
    ...paragraphs(description),
    actions(close),
  );
  close.onclick = () => card.close();
  card.onclose = () => card.remove();
  root.appendChild(card).showModal();
}
