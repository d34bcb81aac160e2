// What every page shares: blurred text, confirmations, and menus that apply at once.

export function show(veil, shown = veil.ariaPressed !== "true") {
  veil.setAttribute("aria-pressed", shown);
}

document.addEventListener("click", (event) => {
  const veil = event.target.closest(".veil");
  // Selecting shown text to copy it must not blur it again.
  if (veil && (veil.ariaPressed !== "true" || getSelection().isCollapsed)) show(veil);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches(".veil") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    show(event.target);
  }
});

// One form a page: a second key press would rule on a case that is about to change.
let isSending = false;
addEventListener("pageshow", () => (isSending = false));
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  const question = event.submitter?.dataset.confirm;
  if (isSending || (question && !confirm(question))) return event.preventDefault();
  isSending = true;
  setTimeout(() => (isSending = false), 5000);
});

document.addEventListener("change", (event) => {
  if ("submit" in event.target.dataset) event.target.form.requestSubmit();
});
