// Review by keyboard. A key presses the control that names it in `data-key`.

import { show } from "./page.js";

const rows = [...document.querySelectorAll(".case")];
const ticks = rows.map((row) => row.querySelector("[type=checkbox]"));
const [all, bulk, reveal, keys] = ["all", "bulk", "reveal", "keys"].map((id) => document.getElementById(id));
const RULING_KEYS = ["h", "n", "p", "d", "t"];
let current = document.getElementById("only-case");

function moveTo(row, scroll = true) {
  if (!row) return;
  current?.classList.remove("current");
  current = row;
  row.classList.add("current");
  if (scroll) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

const selected = () => ticks.filter((tick) => tick.checked).length;

function countSelected() {
  all.checked = selected() === ticks.length;
  all.indeterminate = selected() > 0 && !all.checked;
  document.getElementById("selected").textContent = selected() ? `${selected()} selected` : "Select all";
}

function showAll(shown) {
  document.querySelectorAll(".veil").forEach((veil) => show(veil, shown));
  reveal.textContent = shown ? "Blur all text" : "Show all text";
  // For this tab only, so that it lasts through a run of rulings and no longer.
  sessionStorage.shown = shown ? "yes" : "";
}

function controlFor(key) {
  const control = (within) => within?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (RULING_KEYS.includes(key)) return control(selected() ? bulk : current);
  return control(["x", "o"].includes(key) ? current : document);
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
  if (isTyping || keys.open || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  if (step) return moveTo(rows[rows.indexOf(current) + step]);
  if (event.repeat) return;
  if (event.key === "q") return document.querySelector(".top nav a").click();
  if (event.key === "r") {
    const shown = !!current?.querySelector('.veil[aria-pressed="false"]');
    return current?.querySelectorAll(".veil").forEach((veil) => show(veil, shown));
  }
  const control = controlFor(event.key === "Enter" && event.target === current ? "o" : event.key);
  if (!control) return;
  event.preventDefault();
  if (control.type === "search") control.focus();
  else control.click();
});

for (const row of rows) row.addEventListener("focusin", () => moveTo(row, false));
for (const tick of ticks) tick.addEventListener("change", countSelected);
all?.addEventListener("change", () => {
  for (const tick of ticks) tick.checked = all.checked;
  countSelected();
});
reveal?.addEventListener("click", () => showAll(!sessionStorage.shown));
document.getElementById("help")?.addEventListener("click", () => keys.showModal());

if (reveal && sessionStorage.shown) showAll(true);
const resumed = rows.find((row) => `#${row.id}` === location.hash);
moveTo(resumed ?? rows[0], !!resumed);
