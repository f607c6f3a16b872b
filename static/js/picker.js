// In a record picker's search box, Enter and the down arrow go to what was found, and never send the form.

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".picker > input") || event.isComposing) return;
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  const first = event.target.parentElement.querySelector(".picker-found input:not(:checked)");
  first?.focus();
  first?.click();
});
