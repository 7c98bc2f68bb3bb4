"use strict";
// What every page shares. Text from policies, tasks and agents only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);
const stored = (id, otherwise) => (byId(id) ? JSON.parse(byId(id).textContent) : otherwise);
const counted = (number) => number.toLocaleString("en");

// A view is a tree of `make` results and strings. It is drawn by `draw`, and searched by `textOf`.
function present(children, found = []) {
  for (const child of children) {
    if (Array.isArray(child)) present(child, found);
    else if (child) found.push(child);
  }
  return found;
}

const make = (name, ...children) => ({ name, children: present(children), attributes: {} });
const having = (view, attributes) => ({ ...view, attributes });
// Leads to the element of the open item that has this `data-target`.
const jump = (target, text) => having(make("button.jump", text), { "data-to": target });

function draw(view) {
  if (typeof view === "string") return view;
  if (view instanceof Node) return view.cloneNode(true);
  const [tag, ...classes] = view.name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(view.attributes)) element.setAttribute(name, value);
  element.append(...view.children.map(draw));
  return element;
}

const WITHIN_A_LINE = new Set(["b", "i", "button.jump", "mark.differs"]);

function textOf(view) {
  if (typeof view === "string") return view;
  if (!view.name) return view.textContent; // a node of the page
  let text = "";
  for (const child of view.children) text += textOf(child);
  return WITHIN_A_LINE.has(view.name) ? text : `${text} `;
}

function part(title, ...children) {
  return present(children).length ? make("div.part", make("h3", title), children) : null;
}

const bullets = (lines) => lines.length && make("ul", lines.map((line) => make("li", line)));
const tag = (text, tone) => make(tone ? `span.tag.${tone}` : "span.tag", text);

// A clause with the text round it, where the page has that.
const contexts = new Map([...document.querySelectorAll("template[data-context]")].map((each) => [each.dataset.context, each.content]));
const inContext = (clause) => make("div.clause", make("code", clause), contexts.has(clause) && make("blockquote", contexts.get(clause)));

const links = [...document.querySelectorAll("main a")];

// The address holds the view: the filters, the open item, and `at`, the section.
function address() {
  const hash = location.hash.slice(1);
  return hash.includes("=") ? Object.fromEntries(new URLSearchParams(hash)) : { at: hash };
}

function record(values, how = "pushState") {
  const given = Object.entries(values).filter(([, value]) => value);
  history[how](null, "", `#${new URLSearchParams(given)}`);
}

function setUpMenu() {
  for (const entry of document.querySelectorAll("nav a")) {
    entry.addEventListener("click", (event) => {
      event.preventDefault();
      record({ ...address(), at: entry.hash.slice(1) });
      goToSection(address().at);
    });
  }
  for (const each of document.querySelectorAll("a[data-clause], a[data-mark]")) {
    const { clause, mark } = each.dataset;
    each.setAttribute("href", `#${new URLSearchParams({ ...(clause ? { clause } : { mark }), at: "tasks" })}`);
  }
  byId("copy").addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      byId("copied").textContent = "Copied";
    } catch {
      byId("copied").textContent = "Copy it from the address bar";
    }
    setTimeout(() => (byId("copied").textContent = ""), 4000);
  });
}

function goToSection(anchor) {
  const heading = byId(anchor ?? "")?.querySelector("h2");
  heading?.focus({ preventScroll: true });
  heading?.parentElement.scrollIntoView();
}

function goToTarget(element) {
  if (element.matches("details")) element.open = true;
  (element.querySelector(":scope > summary") ?? element).focus({ preventScroll: true });
  element.scrollIntoView({ block: element.matches(".fault") ? "center" : "start" });
}

addEventListener("click", (event) => {
  const key = event.target.closest("[data-to]")?.dataset.to;
  const target = key && [...document.querySelectorAll("[data-target]")].find((each) => each.dataset.target === key);
  if (target) goToTarget(target);
});

// Back returns to the link that was followed, so the entry that is left keeps its number.
addEventListener("click", (event) => {
  const number = links.indexOf(event.target.closest("a"));
  if (number >= 0) history.replaceState({ link: number }, "");
}, { capture: true });

function returnToLink() {
  const link = links[history.state?.link];
  link?.focus({ preventScroll: true });
  link?.scrollIntoView({ block: "center" });
}

function setUpRing(ring) {
  function light(event) {
    const place = event.target.closest("[data-place]")?.dataset.place;
    ring.classList.toggle("pointed", place !== undefined);
    for (const edge of ring.querySelectorAll(".link")) {
      edge.classList.toggle("lit", edge.dataset.ends.split(" ").includes(place));
    }
  }
  for (const type of ["pointerover", "pointerleave", "focusin"]) ring.parentElement.addEventListener(type, light);
}

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not(.item, [open])")];
  for (const each of folded) each.open = true;
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
});

history.scrollRestoration = "manual";
setUpMenu();
document.querySelectorAll(".ring").forEach(setUpRing);
if (!byId("list")) {
  addEventListener("popstate", () => goToSection(address().at));
  goToSection(address().at);
}
