"use strict";
// Text from policies and tasks only ever enters the page as text nodes.
const PAGE = 25; // tasks at first, and twice as many at each "Show more"
const byId = (id) => document.getElementById(id);

function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function part(title, ...children) {
  const content = children.flat().filter(Boolean);
  return content.length ? make("div.part", make("h3", title), content) : null;
}

const bullets = (lines) => lines.length && make("ul", lines.map((line) => make("li", line)));
const spaced = (value) => JSON.stringify(value, null, 1).replace(/\n */g, " ");

const quotes = new Map(JSON.parse(byId("quotes")?.textContent ?? "[]"));
const quoted = (clause) => [make("code", clause), " ", quotes.has(clause) && make("q", quotes.get(clause))];

function rowsOf(task) {
  const stored = byId(`rows-${task.number}`);
  const counts = Object.entries(task.tables).map(([table, count]) => `${table} ${count}`);
  if (!stored) return counts.length && make("p.method", `Left out of this report: ${counts.join(", ")}.`);
  return Object.entries(JSON.parse(stored.textContent)).map(([table, rows]) =>
    make("details", make("summary", `${table} (${task.tables[table]})`), make("pre", JSON.stringify(rows, null, 2))));
}

function judged(alignment) {
  if (!alignment) return null;
  const scores = ["description", "policy"].filter((name) => alignment[name] !== null);
  return bullets([
    ...scores.map((name) => `Alignment with the ${name}: ${alignment[name]} of 10`),
    ...alignment.reasons,
    ...Object.entries(alignment.evidence).map(([clause, words]) => `${clause}: “${words}”`),
  ]);
}

function opened(task) {
  const gravest = [...task.findings].sort((one, other) => one.severity.localeCompare(other.severity));
  const findings = gravest.map((each) =>
    make("p", make(`span.tag.${each.severity}`, each.severity), " ",
      make("code", [each.check, each.clause].filter(Boolean).join(" · ")), " ", each.detail));
  const gold = task.actions?.length
    ? make("ol.gold", task.actions.map((call) => make("li", make("b", call.name), " ", spaced(call.arguments))))
    : make("p.method", task.actions ? "No actions." : "No gold to compare with.");
  return make("div.opened",
    part("Findings", findings),
    make("div.columns",
      part("Description", make("div.description", task.text.split("\n\n").map((text) => make("p", text)))),
      make("div",
        part("Expected behaviour", bullets(task.expected)),
        part("Gold actions", gold),
        part("Must state", task.statements.length && make("p", task.statements.join(" · "))),
        part("Violations", bullets(task.violations.map(quoted))),
        part("Judges", judged(task.alignment)),
        part("Rows", rowsOf(task)),
        part("Checks passed", task.passed.length && make("p.method", task.passed.join(", "))),
        part("Assurance", task.assurance && make("p.method", task.assurance)),
        part("Varied from", task.varied_from && make("p.method", task.varied_from)))));
}

function listed(task) {
  const tags = [
    ...task.facets.mark.filter((mark) => mark === "error" || mark === "warning").map((mark) => make(`span.tag.${mark}`, mark)),
    task.review && make("span.tag.good", task.review),
    ...task.facets.difficulty.map((level) => make("span.tag", level)),
  ];
  const item = make("details.task", make("summary",
    make("span.name", make("code", task.id), tags),
    make("span.gist", task.gist),
    make("span.clauses", task.facets.clause.join(" · "))));
  item.addEventListener("toggle", () => item.append(opened(task)), { once: true });
  return item;
}

function searchable(task) {
  const calls = (task.actions ?? []).map((call) => JSON.stringify(call.arguments));
  const details = task.findings.map((each) => each.detail);
  task.words ??= [task.id, task.text, task.expected, calls, details, Object.values(task.facets)].flat(2).join("\n").toLowerCase();
  return task.words;
}

function setUpTasks() {
  const tasks = JSON.parse(byId("entries").textContent);
  const search = byId("search"), list = byId("list");
  const selects = [...document.querySelectorAll(".filters select")];
  let matching = tasks;

  function extend() {
    const shown = list.childElementCount;
    list.append(...matching.slice(shown, Math.max(PAGE, 2 * shown)).map(listed));
    byId("further").hidden = list.childElementCount === matching.length;
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value);
    byId("clear").hidden = !words.length && !chosen.length;
    show(tasks.filter((task) =>
      chosen.every((select) => task.facets[select.name].includes(select.value)) &&
      words.every((word) => (task.words ?? searchable(task)).includes(word))));
  }

  function show(these) {
    matching = these;
    byId("found").textContent = `${matching.length.toLocaleString("en")} of ${tasks.length.toLocaleString("en")} tasks`;
    list.replaceChildren();
    extend();
  }

  function choose(values) {
    search.value = "";
    for (const select of selects) {
      const value = values[select.name] ?? "";
      // A clause that no task violates has no option yet.
      if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
      select.value = value;
    }
    filter();
  }

  for (const control of [search, ...selects]) control.addEventListener("input", filter);
  byId("further").addEventListener("click", extend);
  byId("clear").addEventListener("click", () => choose({}));
  for (const link of document.querySelectorAll("a[data-clause], a[data-mark]")) {
    link.addEventListener("click", () => choose(link.dataset));
  }
  // report.html#task=ID opens that task, so that a link can point at it.
  function follow() {
    const id = new URLSearchParams(location.hash.slice(1)).get("task");
    if (id === null) return;
    choose({});
    search.value = id;
    filter();
    const exact = tasks.filter((task) => task.id === id);
    if (exact.length) show(exact);
    list.firstElementChild?.toggleAttribute("open", exact.length > 0);
    byId("tasks").scrollIntoView();
  }

  addEventListener("hashchange", follow);
  filter();
  follow();
}

function setUpRing(ring) {
  function light(event) {
    const place = event.target.closest("[data-place]")?.dataset.place;
    ring.classList.toggle("pointed", place !== undefined);
    for (const link of ring.querySelectorAll(".link")) {
      link.classList.toggle("lit", link.dataset.ends.split(" ").includes(place));
    }
  }
  for (const type of ["pointerover", "pointerleave", "focusin"]) ring.parentElement.addEventListener(type, light);
}

if (byId("entries")) setUpTasks();
document.querySelectorAll(".ring").forEach(setUpRing);
