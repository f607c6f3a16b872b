// In a record picker's search box, Enter and the down arrow go to what was found, and never send the form.

const searches = new WeakMap(); // For a picker that awaits results: whether to choose the first on arrival.

function chooseFirst(picker) {
  const found = picker.querySelector(".picker-found");
  const first = found.querySelector("input:not(:checked)") ?? found.querySelector("input");
  first?.focus();
  first?.click();
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".picker > input")) searches.set(target.parentElement, false);
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".picker > input") || event.isComposing || event.keyCode === 229) return;
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  const picker = event.target.parentElement;
  if (searches.has(picker)) searches.set(picker, true);
  else chooseFirst(picker);
});

document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (!target.matches(".picker-found")) return;
  const picker = target.parentElement;
  if (detail.requestConfig.parameters.find !== picker.firstElementChild.value) return;
  if (searches.get(picker)) chooseFirst(picker);
  searches.delete(picker);
});
