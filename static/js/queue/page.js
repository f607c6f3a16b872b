// The parts of the screen, and the panels that open over it.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export const item = $("#item");
export const card = () => $("#card");

export function focusItem() {
  (card() ?? $("#nothing")).focus({ preventScroll: true });
}

/** The dialog or panel that has the keys for now, if there is one. */
export function openPanel() {
  return $("dialog[open]") ?? $("[data-scope]:not([hidden])");
}

export function open(panel) {
  if (panel.localName !== "dialog") panel.hidden = false;
  else if (!panel.open) panel.showModal();
  $("[data-first], select, input[type=search]", panel)?.focus();
}

export function close() {
  for (const dialog of $$("dialog[open]")) dialog.close();
  for (const panel of $$("[data-scope]")) panel.hidden = true;
  getSelection().removeAllRanges();
  focusItem();
}
