/** Shows each slider's value beside it. */

addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "range" && target.nextElementSibling) {
    target.nextElementSibling.textContent = target.value;
  }
});
