// What every page shares: menus that close, filters that apply themselves, and a word when a request fails.

const toasts = document.getElementById("toasts");

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function reportFailure() {
  const toast = document.createElement("p");
  toast.className = "toast error";
  toast.textContent = toasts.dataset.failure;
  toasts.replaceChildren(toast);
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
document.addEventListener("change", (event) => event.target.closest("form[data-autosubmit]")?.requestSubmit());
document.addEventListener("htmx:responseError", reportFailure);
document.addEventListener("htmx:sendError", reportFailure);
toasts.addEventListener("animationend", (event) => event.target.remove());
