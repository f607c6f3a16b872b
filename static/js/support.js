// The chat: Enter sends, a sent message leaves the box, and the latest message stays in view.

const thread = document.getElementById("thread");
const composer = document.getElementById("composer");
const NEAR_THE_END = 80;
let isFollowing = true;

function follow() {
  if (isFollowing) thread.scrollTop = thread.scrollHeight;
}

thread.addEventListener("scroll", () => {
  isFollowing = thread.scrollHeight - thread.scrollTop - thread.clientHeight < NEAR_THE_END;
});
document.addEventListener("htmx:afterSettle", follow);
follow();

composer?.elements.message.addEventListener("keydown", (event) => {
  const send = composer.querySelector("button.primary");
  // While Chinese is being typed, Enter chooses the characters.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !send) return;
  event.preventDefault();
  send.click(); // htmx learns which button was pressed only from a click.
});

composer?.addEventListener("htmx:afterRequest", (event) => {
  if (event.detail.xhr.status !== 200) return;
  const box = composer.elements.message;
  const sent = event.detail.requestConfig.parameters.message;
  if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
  isFollowing = true;
  follow();
});
