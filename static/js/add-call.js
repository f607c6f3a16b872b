// Files can be dropped anywhere on the page, and pasted text outlives a reload or a sign-in that has run out.

const form = () => document.getElementById("add-call");
const draft = form().dataset.draft;

function checkSize(input) {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const fits = input.files.length <= input.dataset.mostFiles && bytes < input.dataset.mostMb * 2 ** 20;
  input.setCustomValidity(fits ? "" : input.dataset.tooMuch);
  input.reportValidity();
}

function onFileDrag(type, handle) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form().classList.toggle("dragging", type === "dragover");
    handle?.(event.dataTransfer);
  });
}

onFileDrag("dragover");
onFileDrag("dragleave");
onFileDrag("drop", (dropped) => {
  const input = form().elements.files;
  const all = new DataTransfer();
  for (const file of [...input.files, ...dropped.files]) all.items.add(file);
  input.files = all.files;
  checkSize(input);
});

document.addEventListener("change", (event) => event.target.type === "file" && checkSize(event.target));
document.addEventListener("input", (event) => {
  if (event.target.name !== "text") return;
  try {
    sessionStorage.setItem(draft, event.target.value);
  } catch {
    sessionStorage.removeItem(draft); // Too long to keep, and an older draft would mislead.
  }
});
document.addEventListener("text-taken", () => sessionStorage.removeItem(draft));
form().elements.text.value ||= sessionStorage.getItem(draft) ?? "";
