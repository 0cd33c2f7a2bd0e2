"use strict";

const form = document.getElementById("filters");
const list = document.getElementById("findings");
const findings = [...list.children];
const documents = [...document.querySelectorAll("nav button:enabled")];
const texts = new Map(findings.map((finding) => [finding, finding.textContent.toLowerCase()]));
let chosen = null;

function filter() {
  const data = new FormData(form);
  const words = data.get("words").toLowerCase().split(/\s+/);
  const states = data.getAll("state");
  const wanted = Object.entries({
    rule: data.get("rule"),
    fix: data.get("fix"),
    document: chosen?.value,
  });
  for (const finding of findings) {
    finding.hidden = !(
      states.includes(finding.dataset.state) &&
      wanted.every(([key, value]) => !value || finding.dataset[key] === value) &&
      words.every((word) => texts.get(finding).includes(word))
    );
  }
  const count = shown().length;
  const where = chosen ? `, in ${chosen.value}` : "";
  form.elements.shown.value = `${count} of ${findings.length} shown${where}`;
  document.getElementById("nothing").hidden = count > 0;
  // The shorter list starts at its top, wherever the longer one was scrolled to.
  scrollTo(0, Math.min(scrollY, form.parentElement.offsetTop));
}

function shown() {
  return findings.filter((finding) => !finding.hidden);
}

function choose(button) {
  chosen?.setAttribute("aria-pressed", "false");
  chosen = button;
  chosen?.setAttribute("aria-pressed", "true");
  chosen?.scrollIntoView({ block: "nearest" });
  filter();
}

function step(items, current, by) {
  return items[Math.max(0, Math.min(items.length - 1, items.indexOf(current) + by))];
}

function goToFinding(by) {
  const visible = shown();
  const current = document.activeElement.closest("article");
  const inView = (finding) => finding.getBoundingClientRect().top >= form.offsetHeight;
  const finding = current ? step(visible, current, by) : visible.find(inView);
  finding?.focus({ preventScroll: true });
  finding?.scrollIntoView({ block: "start" });
}

const keys = {
  j: () => goToFinding(1),
  k: () => goToFinding(-1),
  n: () => choose(step(documents, chosen, 1)),
  p: () => choose(step(documents, chosen, -1)),
  "/": () => form.elements.words.focus(),
  Escape: () => form.reset(),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=search], select");
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const action = typing ? { Enter: keys.j, Escape: keys.Escape }[event.key] : keys[event.key];
  if (action && !modified && !event.isComposing) {
    event.preventDefault();
    action();
  }
});
for (const button of documents) {
  button.addEventListener("click", () => choose(button === chosen ? null : button));
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields are cleared only after the event.
form.addEventListener("reset", () => setTimeout(choose, 0, null));
form.hidden = false;
filter();
