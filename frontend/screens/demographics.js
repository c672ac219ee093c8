/** Age and gender, both optional. */

/** @import { Screen } from "../types.js" */
import { actions, button, el, show } from "../dom.js";
import { ENTER, pressed, timing } from "../input.js";
import { say } from "../texts.js";

const GENDERS = ["woman", "man", "non-binary", "other", "none"];

/** @type {Screen} */
export default async function demographics({ root, signal }) {
  const age = el("input", {
    id: "age",
    inputmode: "numeric",
    autocomplete: "off",
    maxlength: 3,
    size: 4,
  });
  const radios = GENDERS.map((value) => el("input", { type: "radio", name: "gender", value }));
  const labels = radios.map((radio) =>
    el("label", { class: "radio" }, radio, say(`gender_${radio.value}`)),
  );
  const problem = el("p", { class: "feedback", role: "alert" });
  const next = button(say("next"));
  show(
    root,
    "reading",
    say("demographics_title"),
    el("p", {}, say("demographics_text")),
    el("label", { class: "field" }, el("strong", {}, say("age")), age),
    el("fieldset", {}, el("legend", {}, say("gender")), ...labels),
    problem,
    actions(next),
  );

  const years = () => (age.value.trim() ? Number(age.value) : null);
  const accept = () => {
    const given = years();
    const valid = given === null || (Number.isInteger(given) && given >= 16 && given <= 120);
    problem.textContent = valid ? "" : say("age_error");
    return valid;
  };
  const press = await pressed([next], [ENTER], signal, { accept });
  const gender = radios.find((radio) => radio.checked && radio.value !== "none")?.value ?? null;
  return { age: years(), gender, ...timing(press) };
}
