// Edits that are not yet approved. They outlive a skip, a reload and an undo, and end with the tab.

import { $, $$, card, item } from "./page.js";

const STORE = `queue-drafts:${item.dataset.user}`;
const MOST_KEPT = 200;

const drafts = new Map(JSON.parse(sessionStorage.getItem(STORE) ?? "[]"));
const ownDraft = () => drafts.get(card()?.dataset.draft);
const control = (name) => $("#decide")?.elements.namedItem(name);

export const draftedIds = () => [...drafts.values()].map((draft) => draft.id);

function save() {
  sessionStorage.setItem(STORE, JSON.stringify([...drafts].slice(-MOST_KEPT)));
}

function showState() {
  const note = $(".card-draft");
  if (note) note.hidden = !ownDraft();
  for (const hint of $$("[data-while-empty]")) hint.hidden = Boolean(control(hint.dataset.whileEmpty).value);
}

function remember(field) {
  const draft = ownDraft() ?? { id: card().dataset.id, values: {} };
  draft.values[field.name] = field.value;
  delete draft.values[field.dataset.resets];
  drafts.set(card().dataset.draft, draft);
  save();
  showState();
}

function preview() {
  const { path, query } = card().dataset;
  const request = { source: card(), target: card(), swap: "outerHTML", values: ownDraft()?.values };
  htmx.ajax("POST", `${path}preview/${query}`, request);
}

/** Put the draft into a card that has just arrived. Unless it is a preview, it may need one. */
export function restore({ isPreview = false } = {}) {
  let hasConsequences = false;
  for (const [name, value] of Object.entries(ownDraft()?.values ?? {})) {
    const field = control(name);
    if (!field || field.value === value) continue;
    field.value = value;
    hasConsequences ||= "previews" in field.dataset;
  }
  showState();
  if (hasConsequences && !isPreview) preview();
}

export function set(name, value) {
  const field = control(name);
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function discard() {
  drafts.delete(card().dataset.draft);
  save();
  preview();
}

item.addEventListener("input", ({ target }) => {
  if (!target.closest("#decide")) return;
  remember(target);
  if ("previews" in target.dataset) preview();
});
