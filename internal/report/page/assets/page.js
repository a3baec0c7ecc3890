"use strict";

const filters = document.getElementById("filters");
const search = document.getElementById("search");
const matches = document.getElementById("matches");
const contents = document.getElementById("contents");
const narrow = matchMedia("(max-width: 62rem)");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const features = all(".feature").map((element) => ({
  element,
  header: element.querySelector("header"),
  link: contents.querySelector(`a[href="#${element.id}"]`),
  scenarios: all(".scenario", element),
}));

// Text is gathered on the first search, so that it costs nothing at load.
const texts = new Map();
function textOf(element) {
  if (!texts.has(element)) texts.set(element, element.textContent.toLowerCase());
  return texts.get(element);
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const status = filters.querySelector(":checked").value;
  let shown = 0;
  let total = 0;
  for (const { element, header, link, scenarios } of features) {
    const wanted = words.filter((word) => !textOf(header).includes(word));
    const before = shown;
    for (const scenario of scenarios) {
      scenario.hidden = !(scenario.dataset.status.includes(status) && wanted.every((word) => textOf(scenario).includes(word)));
      if (!scenario.hidden) shown++;
    }
    total += scenarios.length;
    element.hidden = link.parentElement.hidden = shown === before;
  }
  for (const group of all(".group")) {
    group.hidden = all(":scope > .feature, :scope > ul > li", group).every((member) => member.hidden);
  }
  const filtering = words.length > 0 || status !== "";
  for (const overview of all(".overview")) overview.hidden = filtering;
  if (!filtering) matches.textContent = "";
  else if (shown === 0) matches.textContent = "No scenario matches. Try fewer words, or another status.";
  else matches.textContent = `Showing ${shown} of ${total} scenarios`;
}

function clearFilters() {
  filters.reset();
  filter();
}

// A link always leads somewhere visible, whatever is filtered out or folded.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) clearFilters();
  if (narrow.matches) contents.open = false;
  const scenario = target.closest(".scenario");
  if (scenario) {
    scenario.open = true;
    scenario.querySelector("summary").focus({ preventScroll: true });
  }
  target.scrollIntoView();
}

filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => {
  filter();
  scrollTo(0, 0);
});
addEventListener("hashchange", reveal);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link?.matches(".brand")) clearFilters();
  if (link?.hash === location.hash) setTimeout(reveal);
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.select();
    search.focus();
  } else if (event.key === "Escape" && filters.contains(event.target)) {
    clearFilters();
  }
});

// The contents mark the feature that is being read.
const links = new Map(features.map(({ element, link }) => [element, link]));
const reading = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) links.get(target).ariaCurrent = isIntersecting ? "location" : null;
}, { rootMargin: "-25% 0px -74% 0px" });
for (const { element } of features) reading.observe(element);

const foldContents = () => (contents.open = !narrow.matches);
narrow.addEventListener("change", foldContents);
foldContents();
filters.hidden = false;
reveal();
