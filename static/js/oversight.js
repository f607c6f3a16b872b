// Selecting rows, the dialog, and a #live region that is drawn again without losing the reader's place.

const dialog = document.getElementById("dialog");
const byId = (id) => document.getElementById(id);
const rowBoxes = () => [...document.querySelectorAll("#live [name=item]")];

let kept = [];
let lastPicked = null;

function showSelection() {
  if (!byId("selection")) return;
  const boxes = rowBoxes();
  const count = boxes.filter((box) => box.checked).length;
  byId("selection").hidden = count === 0;
  byId("selected-count").textContent = count;
  byId("select-all").checked = count > 0 && count === boxes.length;
  byId("select-all").indeterminate = count > 0 && count < boxes.length;
}

function select(boxes, checked) {
  for (const box of boxes) box.checked = checked;
  showSelection();
}

function pick(box, withRange) {
  const boxes = rowBoxes();
  const ends = [boxes.indexOf(box), boxes.indexOf(byId(lastPicked))];
  const isRange = withRange && !ends.includes(-1);
  select(isRange ? boxes.slice(Math.min(...ends), Math.max(...ends) + 1) : [box], box.checked);
  lastPicked = box.id;
}

async function copy(button) {
  const source = byId(button.dataset.copy);
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return; // There is none over plain HTTP: the text is left selected.
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = button.dataset.copied;
}

function showDialog() {
  if (!dialog.firstElementChild) return dialog.close();
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("mark.quote")?.scrollIntoView({ block: "center" });
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.id === "select-all") select(rowBoxes(), target.checked);
  else if (target.matches("#live [name=item]")) pick(target, shiftKey);
  else if (target.matches("[data-close]")) dialog.close();
  else if (target.matches("[data-copy]")) copy(target);
});

document.addEventListener("htmx:configRequest", (event) => {
  if (!event.target.matches(".list-filters")) return;
  const { formData } = event.detail;
  const needed = [...event.target.querySelectorAll("[data-keep-empty]")].map((field) => field.name);
  for (const [name, value] of [...formData]) {
    if (!value && !needed.includes(name)) formData.delete(name); // A shorter link to pass on.
  }
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "live") return;
  kept = [...detail.target.querySelectorAll("[name=item]:checked, details[open]")].map((each) => each.id);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === dialog) showDialog();
  if (target.id !== "live") return;
  for (const element of kept.map(byId)) {
    if (element) element[element.matches("details") ? "open" : "checked"] = true;
  }
  showSelection();
});

document.addEventListener("corrected", ({ detail }) => select(detail.ids.map((id) => byId(`select-${id}`)).filter(Boolean), false));
addEventListener("pageshow", showSelection); // Going back restores the ticks.
