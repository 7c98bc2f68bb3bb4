// The task list. An open task reads as its decisions, in order.
const VERDICTS = { granted: ["Granted", "good"], refused: ["Refused", "error"], withdrawn: ["Taken back", ""] };

function reasonWords(ask, verdict, clauses) {
  if (verdict.result === "withdrawn") return ask.withdrawn ? "The customer changes their mind." : "It costs more than the customer's limit.";
  if (verdict.result === "refused") return "The policy forbids it:";
  return clauses.length ? "On other records the policy would forbid it:" : "No rule forbids it.";
}

function groundsView(ask, verdict, decision, facts) {
  const clauses = verdict.clauses.length ? verdict.clauses : decision?.at_stake ?? [];
  const claims = Object.entries(ask.claims).filter(([, value]) => value !== null);
  const byWords = verdict.result === "refused" && decision && !decision.on_records && !facts;
  return [
    make("p.method", reasonWords(ask, verdict, clauses)),
    clauses.map(inContext),
    facts,
    clauses.length && claims.length && make("p.method", `What the customer says: ${valueWords(Object.fromEntries(claims))}.`),
    byWords && make("p.method", "The request itself decides this, whatever the records say."),
  ];
}

function decisionsView(task, rows) {
  if (!task.case) return null;
  const reached = [];
  task.case.ladders.forEach((ladder, position) => ladder.asks.forEach((ask, rung) => {
    const verdict = task.case.verdicts[position]?.[rung];
    if (!VERDICTS[verdict?.result]) return;
    const decision = task.decisions?.find((each) => each.ladder === position && each.rung === rung);
    const calls = verdict.result === "granted" ? ask.calls : [];
    const role = ladder.aside ? "Conduct: " : rung && !ladder.each ? "Instead: " : "";
    reached.push(make("li.decision",
      make("p.verdict", tag(...VERDICTS[verdict.result]), " ", role, make("b", (verdict.result === "refused" && ask.point) || ask.act)),
      ask.words && make("p.words", ask.words),
      groundsView(ask, verdict, decision, decision && factsView(decision, rows)),
      calls.map((call) => make("p", "The agent calls ", callView(call, rows)))));
  }));
  return [
    !task.decisions && make("p.method", "This task does not store its deciding facts. Its records are below."),
    make("ol.decisions", reached),
    task.hands_over && make("p", "At the end, the agent hands the customer over to a human."),
  ];
}

function twinView(task, rows) {
  if (!task.contrast) return task.twin_of && make("p", `A twin of ${task.twin_of}.`);
  const { expected, differences } = task.contrast;
  const side = (title, which, lines, others) => make("div", make("h4", title),
    bullets(differences.map((each) => [cellName(each, rows), ": ", make("mark.differs", factValue(each[which]))])),
    bullets(lines.map((line) => (others.includes(line) ? line : make("mark.differs", line)))));
  return make("div.columns",
    side(`Its source, ${task.twin_of}`, "source", expected, task.expected),
    side("This twin", "twin", task.expected, expected));
}

function findingsView(task, rows) {
  const gravest = [...task.findings].sort((one, other) => one.severity.localeCompare(other.severity));
  return gravest.map((each) => make("div.finding",
    make("p", tag(each.severity, each.severity), " ", make("code", each.check), " ", each.detail),
    each.clause && inContext(each.clause),
    factsView(each, rows)));
}

function judgesView(alignment) {
  if (!alignment) return null;
  const scores = ["description", "policy"].filter((name) => alignment[name] !== null);
  return bullets([
    ...scores.map((name) => `Alignment with the ${name}: ${alignment[name]} of 10`),
    ...alignment.reasons,
    ...Object.entries(alignment.evidence).map(([clause, words]) => `${clause}: “${words}”`),
  ]);
}

function goldView(actions, rows) {
  if (actions?.length) return make("ol.gold", actions.map((call) => make("li", callView(call, rows))));
  return make("p.method", actions ? "No actions." : "No gold to compare with.");
}

const descriptionView = (text) => make("div.description", text.split("\n\n").map((each) => make("p", each)));

function taskBody(task) {
  const rows = stored(`rows-${task.number}`, {});
  const facts = [...(task.decisions ?? []), ...task.findings].flatMap((each) => each.because);
  const counts = Object.entries(task.tables).map(([table, count]) => `${table} ${count}`);
  const leftOut = counts.length && make("p.method", `Left out of this report: ${counts.join(", ")}.`);
  const reasons = present([
    part("Findings", findingsView(task, rows)),
    part("Decisions", decisionsView(task, rows)),
    part("Violations", !task.case && task.violations.map(inContext)),
    part("Judges", judgesView(task.alignment)),
  ]);
  return make("div.opened",
    part("The same words on other records", twinView(task, rows)),
    make("div.columns",
      reasons.length && make("div", reasons),
      make("div",
        part("Description", descriptionView(task.text)),
        part("Expected behaviour", bullets(task.expected)),
        part("Gold actions", goldView(task.actions, rows)),
        part("Must state", task.statements.length && make("p", task.statements.join(" · "))))),
    part("Records", byId(`rows-${task.number}`) ? make("div.records", recordsView(rows, [...facts, ...(task.contrast?.differences ?? [])])) : leftOut),
    part("Checks passed", task.passed.length && make("p.method", task.passed.join(", "))),
    part("Assurance", task.assurance && make("p.method", task.assurance)),
    part("Varied from", task.varied_from && make("p.method", task.varied_from)));
}

function taskSummary(task) {
  const severities = task.facets.mark.filter((mark) => mark === "error" || mark === "warning");
  const tags = [severities.map((mark) => tag(mark, mark)), task.review && tag(task.review, "good"), task.facets.difficulty.map((level) => tag(level))];
  return [
    make("span.name", make("code", task.id), tags),
    make("span.gist", task.gist),
    make("span.clauses", task.facets.clause.join(" · ")),
  ];
}

if (byId("entries")) setUpList({ key: "task", unit: "tasks", items: stored("entries"), summary: taskSummary, body: taskBody });
