// The list: its place, its selection, and keeping it fresh without touching the open item.

import { draftedIds } from "./drafts.js";
import { $, $$, card, item } from "./page.js";

const REFRESH_MS = 10_000;
const IDLE_AFTER_MS = 5 * 60_000;
const FEWEST_AHEAD = 10;

const list = $("#rows");
const selection = $("#selection");
const selected = new Map(); // For each id, the version that was on show when it was selected.
let lastActivity = Date.now();
let place; // Runs ahead of the card while j or k is held.

const rows = () => $$("li", list);
const rowOf = (id) => $(`#row-${id}`);
const isActive = () => !document.hidden && Date.now() - lastActivity < IDLE_AFTER_MS;

export function load(url) {
  htmx.ajax("GET", url, { source: item, target: item });
}

export function refresh() {
  const values = card() ? { open: card().dataset.id, version: card().dataset.version } : {};
  if (isActive()) values.active = "";
  htmx.ajax("GET", list.dataset.url, { source: list, target: list, values });
}

export function step(by) {
  const all = rows();
  const here = all.indexOf(rowOf(place));
  const row = all[here < 0 ? 0 : here + by];
  if (!row) return;
  moveTo(row.dataset.id);
  load($("a", row).href);
}

/** After an item has arrived: drop what was decided, and fetch the list only if it no longer serves. */
export function follow(decidedIds, { isStale }) {
  const gone = decidedIds.map(rowOf).filter(Boolean);
  for (const row of gone) row.remove();
  for (const count of $$("[data-count]")) {
    if (!/^\d+$/.test(count.textContent) || !gone.length) continue;
    count.textContent = Math.max(0, count.textContent - gone.length);
  }
  for (const id of decidedIds) selected.delete(id);

  const { id, version } = card()?.dataset ?? {};
  const row = rowOf(id);
  if (selected.has(id)) selected.set(id, version);
  moveTo(id);
  const here = rows().indexOf(row);
  const isRunningOut = $("[data-later]", list) ? rows().length - here < FEWEST_AHEAD : false;
  const isAtTop = here === 0 && $(".queue-more + ol", list);
  if (isStale || row?.dataset.version !== version || (!row && gone.length) || isRunningOut || isAtTop) refresh();
}

export function toggle(row = rowOf(place)) {
  if (row && !selected.delete(row.dataset.id)) selected.set(row.dataset.id, row.dataset.version);
  paint();
}

export function toggleAll() {
  const unselected = rows().filter((row) => !selected.has(row.dataset.id));
  if (!unselected.length) selected.clear();
  for (const row of unselected) selected.set(row.dataset.id, row.dataset.version);
  paint();
}

export function clearSelection() {
  selected.clear();
  paint();
}

function moveTo(id) {
  place = id;
  paint();
  const row = rowOf(id);
  if (!row) return;
  // Not scrollIntoView, which on a phone would also pull the page away from the card.
  const [box, frame] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(0, box.top - frame.top - box.height) + Math.max(0, box.bottom - frame.bottom + box.height);
}

function paint() {
  for (const row of rows()) {
    const isOpen = row.dataset.id === place;
    $("input", row).checked = selected.has(row.dataset.id);
    $("a", row).ariaCurrent = isOpen ? "true" : null;
    $("a", row).tabIndex = isOpen || !rowOf(place) ? 0 : -1;
  }
  selection.hidden = !selected.size;
  $("[data-selected]").textContent = selected.size;
}

list.addEventListener("change", ({ target }) => toggle(target.closest("li")));

list.addEventListener("htmx:afterSwap", () => {
  paint();
  const hasFreeRow = rows().some((row) => !("held" in row.dataset));
  if (!card() && hasFreeRow && isActive() && !$("dialog[open]")) load(item.dataset.home);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!detail.elt.closest("#selection, #reject-selected")) return;
  for (const [id, version] of selected) detail.formData.append("item", `${id}:${version}`);
  for (const id of draftedIds()) detail.formData.append("drafted", id);
});

for (const name of ["keydown", "pointerdown"]) document.addEventListener(name, () => (lastActivity = Date.now()));
document.addEventListener("visibilitychange", () => document.hidden || refresh());
setInterval(() => document.hidden || refresh(), REFRESH_MS);
