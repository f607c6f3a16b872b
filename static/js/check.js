// The seller's page: edits outlive a redraw or a reload, and a card shows what follows from them.

const STORE = `check-drafts:${document.getElementById("check").dataset.user}`;
const drafts = JSON.parse(sessionStorage.getItem(STORE) ?? "{}");

function preview(card) {
  const values = drafts[card.dataset.draft];
  htmx.ajax("POST", `${card.dataset.path}preview/`, { source: card, target: card, swap: "outerHTML", values });
}

function restore(card, { isPreview = false } = {}) {
  const fields = card.querySelector(".decide")?.elements;
  let hasConsequences = false;
  for (const [name, value] of Object.entries(drafts[card.dataset.draft] ?? {})) {
    const field = fields?.namedItem(name);
    if (!field || field.value === value) continue;
    field.value = value;
    hasConsequences ||= "previews" in field.dataset;
  }
  showHints(card);
  if (hasConsequences && !isPreview) preview(card);
}

function showHints(card) {
  for (const hint of card.querySelectorAll("[data-while-empty]")) {
    hint.hidden = Boolean(hint.closest("form").elements.namedItem(hint.dataset.whileEmpty).value);
  }
}

function showReasons(card, isShown) {
  card.querySelector(".reasons").hidden = !isShown;
  card.querySelector("[aria-expanded]").ariaExpanded = isShown;
  card.querySelector(isShown ? "[data-first]" : "[aria-expanded]").focus();
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest(".decide")) return;
  const card = target.closest(".check-card");
  const draft = (drafts[card.dataset.draft] ??= {});
  draft[target.name] = target.value;
  delete draft[target.dataset.resets];
  sessionStorage.setItem(STORE, JSON.stringify(drafts));
  showHints(card);
  if ("previews" in target.dataset) preview(card);
});

document.addEventListener("click", ({ target }) => {
  const [button, card] = [target.closest("button"), target.closest(".check-card")];
  if (!button || !card) return;
  if (button.dataset.sets) {
    const field = button.form.elements.namedItem(button.dataset.sets);
    field.value = button.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (button.matches("[aria-expanded], [data-command=close]")) {
    showReasons(card, button.ariaExpanded === "false");
  }
});

document.addEventListener("keydown", (event) => {
  const isMerge = event.shiftKey && event.key.toLowerCase() === "m" && !event.repeat;
  if (!isMerge || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) return;
  document.querySelector("#merging:not([hidden])")?.requestSubmit();
});

document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  const { path, verb } = detail.requestConfig;
  if (target.id === "check") target.querySelectorAll(".check-card").forEach((card) => restore(card));
  if (!target.matches(".check-card")) return;
  restore(target, { isPreview: path.endsWith("/preview/") });
  if (verb === "post" && document.activeElement === document.body) target.focus();
});

htmx.config.defaultSettleDelay = 0;
document.querySelectorAll(".check-card").forEach((card) => restore(card));
