// Loads the insight page's parts, and replays the sliders.

// The server has escaped what it sends, and the page's policy runs no inline script.
async function load(target, address) {
  try {
    const response = await fetch(address);
    const text = await response.text();
    if (response.ok) target.innerHTML = text;
    else fail(target, new DOMParser().parseFromString(text, "text/html").querySelector("[role=alert]")?.textContent);
  } catch {
    fail(target);
  }
  target.ariaBusy = "false";
}

function fail(target, reason = "These figures could not be loaded. Reload the page to try again.") {
  target.replaceChildren(Object.assign(document.createElement("p"), { className: "nothing", textContent: reason }));
}

const form = document.getElementById("what-if");
const effect = document.getElementById("effect");
const sliders = [...form.querySelectorAll("[type=range]")];
const address = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;
let isReplaying = false;

// One request at a time, ending with the sliders' last position.
async function replay() {
  for (const slider of sliders) slider.previousElementSibling.textContent = slider.valueAsNumber.toFixed(2);
  if (isReplaying) return;
  isReplaying = true;
  for (let asked; asked !== address(); ) {
    effect.ariaBusy = "true";
    await load(effect, (asked = address()));
  }
  isReplaying = false;
}

form.addEventListener("input", ({ target }) => {
  const value = (target.value = target.valueAsNumber.toFixed(2));
  const moved = sliders.indexOf(target);
  // Thresholds must rise, so a slider pushes the others along.
  sliders.forEach((slider, index) => {
    if ((index - moved) * (slider.value - value) < 0) slider.value = value;
  });
  replay();
});
form.addEventListener("reset", () => setTimeout(replay));

await Promise.all([...document.querySelectorAll("[data-part]")].map((part) => load(part, part.dataset.part)));
replay();
