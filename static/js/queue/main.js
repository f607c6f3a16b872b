// The reviewer's screen: what happens around each request, and what the buttons that need no server do.

import * as drafts from "./drafts.js";
import { setBusy } from "./keys.js";
import { $, $$, card, close, focusItem, item, open, showEvidence } from "./page.js";
import * as rows from "./rows.js";
import * as words from "./words.js";

const MOST_RECEIPTS = 20;

const sheet = $("#sheet");
let pending = null; // The request that will replace the item or its card.

const COMMANDS = {
  close,
  clearSelection: rows.clearSelection,
  chooseWords: words.choose,
  discardDraft: drafts.discard,
  edit() {
    const field = $("textarea, select, input:not([type=hidden])", $("[data-edit-first]") ?? $("#decide"));
    field.focus();
    if (field.matches("textarea, [type=text]")) field.setSelectionRange(field.value.length, field.value.length);
  },
};

function arrive({ verb, hasResults = false } = {}) {
  const { outcome, url } = item.firstElementChild.dataset;
  const receipt = $(".receipt:not([data-read])");
  const decided = receipt ? $$("[name=item]", receipt).map((input) => input.value.split(":")[0]) : [];
  receipt?.toggleAttribute("data-read");
  for (const old of $$(".receipt").slice(MOST_RECEIPTS)) old.remove();

  close();
  history.replaceState(null, "", url);
  showEvidence();
  if (hasResults) rows.clearSelection();
  rows.follow(decided, { isStale: hasResults || Boolean(outcome && !receipt) });
  if (verb === "post") item.scrollIntoView({ block: "nearest" });
  drafts.restore();
  if (hasResults) open(sheet);
  else $("#decide [aria-invalid=true]")?.focus();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-command], [data-opens], [data-sets], [data-opens-item]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { command, opens, sets } = control.dataset;
  event.preventDefault();
  if (command) COMMANDS[command]();
  else if (opens) open(document.getElementById(opens));
  else if (sets) drafts.set(sets, control.value);
  else rows.load(control.href);
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { target, xhr, requestConfig } = event.detail;
  if (target.id === "rows" && pending) event.preventDefault();
  if (target !== item && target !== card()) return;
  if (pending?.isChange) return event.preventDefault(); // Its answer has the receipt, and must not be lost.
  pending?.xhr.abort();
  htmx.trigger("#rows", "htmx:abort"); // A list from before a decision would bring its row back.
  pending = { xhr, isChange: target === item && requestConfig.verb === "post" };
  setBusy(pending.isChange ? "deciding" : "loading");
  xhr.addEventListener("loadend", () => {
    if (pending?.xhr !== xhr) return;
    pending = null;
    setBusy(false);
  });
});

document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (!detail.requestConfig) return;
  if (target === item) {
    pending = null;
    detail.requestConfig.elt.closest(".receipt")?.remove();
    arrive({ verb: detail.requestConfig.verb, hasResults: Boolean($(".results:not([data-read])", sheet)) });
    $(".results", sheet)?.toggleAttribute("data-read", true);
    if (!pending) setBusy(false);
  } else if (target.id === "card") {
    drafts.restore({ isPreview: true });
    if (document.activeElement === document.body) focusItem();
  } else if (target.id === "evidence") {
    showEvidence();
    if (document.activeElement === document.body) focusItem();
  } else if (target === sheet && detail.target === sheet) open(sheet);
  else if (target.id === "toasts") detail.requestConfig.elt.closest(".receipt")?.remove();
});

document.addEventListener("queue:edit", ({ detail }) => {
  close();
  setTimeout(() => drafts.set(detail.name, detail.text));
});

htmx.config.defaultSettleDelay = 0;
arrive();
