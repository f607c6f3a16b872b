// Choosing words in the transcript, with the mouse or sentence by sentence, to add an action or rescue one.

import { $, $$, card } from "./page.js";

const bar = $("#words");
const segmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });
let sentences = [];
let anchor = 0;
let cursor = 0;

const turns = () => $$("#evidence .turn-text");

function textBefore(turn, node, offset) {
  const range = new Range();
  range.setStart(turn, 0);
  range.setEnd(node, offset);
  return range.toString();
}

/** The server counts code points, where the browser counts UTF-16 units. */
function selectedSpans() {
  const selection = getSelection();
  if (!selection.rangeCount || selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  return turns()
    .filter((turn) => range.intersectsNode(turn))
    .flatMap((turn) => {
      const { startContainer: first, endContainer: last } = range;
      const skipped = turn.contains(first) ? textBefore(turn, first, range.startOffset) : "";
      const through = turn.contains(last) ? textBefore(turn, last, range.endOffset) : turn.textContent;
      const words = through.slice(skipped.length).trim();
      const end = [...through.trimEnd()].length;
      return words ? [{ turn: Number(turn.dataset.turn), start: end - [...words].length, end }] : [];
    });
}

function pointAt(turn, offset) {
  const walker = document.createTreeWalker(turn, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && offset > walker.currentNode.length) offset -= walker.currentNode.length;
  return [walker.currentNode, offset];
}

function offer() {
  const spans = selectedSpans();
  bar.hidden = !spans.length;
  if (bar.hidden) return;
  bar.elements.spans.value = JSON.stringify(spans);
  bar.elements.revision.value = $("[data-revision]").dataset.revision;
  bar.elements.version.value = card().dataset.version;
  $("[data-step=rescue]", bar).hidden = card().dataset.state !== "refused";
}

function selectSentences() {
  const [first, last] = [sentences[Math.min(anchor, cursor)], sentences[Math.max(anchor, cursor)]];
  getSelection().setBaseAndExtent(...pointAt(first.turn, first.start), ...pointAt(last.turn, last.end));
  sentences[cursor].turn.scrollIntoView({ block: "nearest" });
  offer();
}

function readSentences() {
  sentences = turns().flatMap((turn) =>
    [...segmenter.segment(turn.textContent)]
      .filter(({ segment }) => segment.trim())
      .map(({ segment, index }) => ({ turn, start: index, end: index + segment.trimEnd().length })),
  );
}

function startAt(node) {
  readSentences();
  anchor = cursor = Math.max(0, sentences.findIndex(({ turn }) => turn.contains(node)));
}

export const isChoosing = () => !bar.hidden;

/** A missed promise can be anywhere, so the whole call comes first. */
export async function choose() {
  const more = $("#evidence [data-whole]");
  if (more) await htmx.ajax("GET", more.getAttribute("hx-get"), { source: more, target: "#evidence", swap: "outerHTML" });
  startAt($("#evidence mark"));
  $("#evidence").focus({ preventScroll: true });
  if (sentences.length) selectSentences();
}

export function move(by, { extend = false } = {}) {
  if (!sentences[cursor]?.turn.isConnected) startAt(getSelection().anchorNode);
  cursor = Math.min(Math.max(cursor + by, 0), sentences.length - 1);
  if (!extend) anchor = cursor;
  selectSentences();
}

document.addEventListener("selectionchange", () => $("[data-revision]") && offer());
bar.addEventListener("mousedown", (event) => event.preventDefault()); // A click would end the selection.
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  const { path, query } = card().dataset;
  const request = { source: bar, target: "#item", values: { type: event.submitter.value } };
  htmx.ajax("POST", `${path}${event.submitter.dataset.step}/${query}`, request);
});
