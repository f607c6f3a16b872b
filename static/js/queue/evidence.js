// Brings the marked words of the call into view.

import { $, $$ } from "./page.js";

const MARGIN = 40; // Pixels, enough for the speaker's name.

let shown = null;

const paneOf = (mark) => mark.closest(".evidence-body") ?? $("#evidence");
const topOf = (element) => element.getBoundingClientRect().top;

/** The quote stands a third of the way down, or higher where that lets a later doubt show too. */
export function showEvidence() {
  shown = $("#evidence mark.quote") ?? $("#evidence mark");
  if (!shown) return;
  const pane = paneOf(shown);
  const reach = $$("mark", pane).at(-1).getBoundingClientRect().bottom - topOf(shown);
  const room = pane.clientHeight - reach - MARGIN;
  const above = room < MARGIN ? pane.clientHeight / 3 : Math.min(room, pane.clientHeight / 3);
  pane.scrollTop += topOf(shown) - topOf(pane) - above;
}

export function showTurn(turn) {
  const text = $(`#evidence [data-turn="${turn}"]`);
  if (text) pointAt($("mark.doubt", text) ?? text);
}

export function showNextMark() {
  const turns = $$("#evidence [data-turn]:has(mark)");
  const next = turns[(turns.findIndex((turn) => turn.contains(shown)) + 1) % turns.length];
  if (next) showTurn(next.dataset.turn);
}

function pointAt(words) {
  shown = words;
  words.scrollIntoView({ block: "center" });
  words.closest("li").animate({ background: ["var(--warn-wash)", "transparent"] }, 1200);
}
