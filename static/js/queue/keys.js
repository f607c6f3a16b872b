// A key presses the control that has it as `data-key`, so that the mouse and the keys do the same things.

import { $, $$, close, focusItem, openPanel } from "./page.js";
import * as rows from "./rows.js";
import * as words from "./words.js";

const FIELD = "textarea, select, input:not([type=checkbox], [type=radio])";
const ALIASES = { ArrowDown: "j", ArrowUp: "k" };
const STEPS = { j: 1, k: -1 };
const SAFE_TO_PUT_OFF = new Set(["e", "r", "m", "w", "d", "u"]);

let busy = null; // "moving" along the list, "waiting" for anything else, or null.
let putOff = null;

/** While an item is on its way, no key may decide it unseen. One that only prepares is pressed on arrival. */
export function setBusy(how) {
  busy = how;
  if (busy || !putOff) return;
  const key = putOff;
  putOff = null;
  press(key, controlFor(key));
}

function controlFor(key) {
  const panel = openPanel();
  const controls = $$(`[data-key="${CSS.escape(key)}"]`, panel ?? document);
  if (panel) return controls.find((control) => !control.hidden);
  return controls.find((control) => !control.closest("dialog, [data-scope], form[hidden]"));
}

function press(key, control) {
  if (busy && !["/", "?"].includes(key)) {
    if (SAFE_TO_PUT_OFF.has(key)) putOff ??= key;
  } else if (control?.matches(FIELD)) {
    control.focus();
    control.select();
  } else control?.click();
}

function inField(event) {
  const { key, target } = event;
  const dialog = target.closest("dialog");
  const leave = () => ($("[data-first]", target.closest("form")) ?? { focus: focusItem }).focus();
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.closest("#decide")) {
    if (!event.repeat) press("a", $('#card [data-key="a"]'));
  } else if (key === "Enter" && dialog && target.matches("select")) target.form.requestSubmit();
  else if (key === "Enter" && target.matches("#decide :is(input, [data-one-line]), [name=note]")) leave();
  else if (key === "Escape" && !dialog) leave();
  else return;
  event.preventDefault();
}

function keyOf(event) {
  // Caps Lock must not turn "approve" into "approve the selection".
  const key = ALIASES[event.key] ?? event.key;
  if (!/^[a-z]$/i.test(key)) return key;
  return event.shiftKey ? key.toUpperCase() : key.toLowerCase();
}

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before the Enter that ended it, and marks that key only by this code.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.target.matches(FIELD)) return inField(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  if (event.key in ALIASES && !words.isChoosing() && event.target.closest("#evidence")) return;

  const key = keyOf(event);
  const [panel, step, control] = [openPanel(), STEPS[key.toLowerCase()], controlFor(key)];
  if (key === "Escape") panel ? close() : rows.clearSelection();
  else if (step && panel?.id === "words") words.move(step, { extend: event.shiftKey });
  else if (step && !panel && busy !== "waiting") rows.step(step);
  else if (event.repeat) return;
  else if (key === "x" && !panel) rows.toggle();
  else if (key === "X" && !panel) rows.toggleAll();
  else if (control || (busy && SAFE_TO_PUT_OFF.has(key))) press(key, control);
  else return;
  event.preventDefault();
});
