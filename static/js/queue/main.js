// The reviewer's screen: what happens around each request, and what the buttons that need no server do.

import * as drafts from "./drafts.js";
import { showEvidence, showNextMark, showTurn } from "./evidence.js";
import { setBusy } from "./keys.js";
import { $, $$, card, close, focusItem, item, open } from "./page.js";
import * as rows from "./rows.js";
import * as words from "./words.js";

const MOST_RECEIPTS = 20;

const sheet = $("#sheet");
let pending = null; // The one request that will change what the keys act on.

const COMMANDS = {
  close,
  clearSelection: rows.clearSelection,
  chooseWords: words.choose,
  discardDraft: drafts.discard,
  showNextMark,
  edit() {
    const field = $("textarea, select, input:not([type=hidden])", $("[data-edit-first]") ?? $("#decide"));
    field.focus();
    if (field.matches("textarea, [type=text]")) field.setSelectionRange(field.value.length, field.value.length);
  },
};

/** The element, only the first time that it is asked for. */
function fresh(selector) {
  const element = $(`${selector}:not([data-seen])`);
  element?.toggleAttribute("data-seen");
  return element;
}

function arrive() {
  const { outcome, url } = item.firstElementChild.dataset;
  const [receipt, results] = [fresh(".receipt"), fresh(".results")];
  const decided = receipt ? $$("[name=item]", receipt).map((input) => input.value.split(":")[0]) : [];
  for (const old of $$(".receipt").slice(MOST_RECEIPTS)) old.remove();

  close();
  history.replaceState(null, "", url);
  if (item.getBoundingClientRect().top < 0) item.scrollIntoView();
  showEvidence();
  if (results || outcome === "merged") rows.clearSelection();
  rows.follow(decided, { isStale: Boolean(outcome) });
  drafts.restore();
  if (results) open(sheet);
  else $("#decide [aria-invalid=true]")?.focus();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-command], [data-opens], [data-sets], [data-shows-turn], [data-opens-item]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { command, opens, sets, showsTurn } = control.dataset;
  event.preventDefault();
  if (command) COMMANDS[command]();
  else if (opens) open(document.getElementById(opens));
  else if (sets) drafts.set(sets, control.value);
  else if (showsTurn) showTurn(showsTurn);
  else rows.load(control.href);
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { target, xhr, requestConfig } = event.detail;
  if (target.id === "rows" && pending?.isChange) event.preventDefault();
  if (!target.matches("#item, #card, #evidence, #sheet")) return;
  if (pending?.isChange) return event.preventDefault(); // Its answer has the receipt, and must not be lost.
  const earlier = pending;
  pending = { xhr, isChange: target === item && requestConfig.verb === "post" };
  earlier?.xhr.abort();
  if (pending.isChange) htmx.trigger("#rows", "htmx:abort"); // An older list would bring the row back.
  setBusy(target === item && !pending.isChange ? "moving" : "waiting");
  xhr.addEventListener("loadend", () => {
    if (pending?.xhr !== xhr) return;
    pending = null;
    setBusy(null);
  });
});

document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (target === item || target.id === "toasts") detail.requestConfig.elt.closest(".receipt")?.remove();
  if (target === item) {
    pending.isChange = false;
    arrive();
  } else if (target.matches("#card, #evidence")) {
    if (target.id === "card") drafts.restore({ isPreview: true });
    else showEvidence();
    if (document.activeElement === document.body) focusItem();
  } else if (target === sheet && detail.target === sheet) open(sheet);
});

document.addEventListener("queue:edit", ({ detail }) => {
  close();
  setTimeout(() => drafts.set(detail.name, detail.text));
});

htmx.config.defaultSettleDelay = 0;
arrive();
