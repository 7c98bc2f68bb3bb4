// The conversations of the scores page. Each fault is marked at the message in which it happened.
const OUTCOMES = { failed: "error", passed: "good" };

function faultView(fault) {
  if (!fault.clause) return make("p", make("b", fault.name), ` (${fault.detail})`);
  return [
    make("p", make("b", fault.rejected ? "Tried to break the policy" : "Broke the policy"), ` with ${fault.tool}.`,
      fault.rejected && " The tool refused.",
      fault.in_gold && " The gold breaks it too.",
      fault.alternatives.length && ` On another reading of the customer's words: ${fault.alternatives.join(", ")}.`),
    inContext(fault.clause),
  ];
}

function madeCall(call) {
  const cut = call.length > call.answer.length && `… (${counted(call.length - call.answer.length)} more characters in the results file)`;
  const answer = call.answer && make("details.answer", make("summary", call.rejected ? "The tool refused" : "The tool's answer"), make("pre", call.answer, cut));
  return [make("p", callView(call, {})), answer];
}

function linesView({ lines, faults }) {
  // Opening a conversation leads to the fault that the list was filtered by.
  const wanted = document.querySelector("[name=fault]").value;
  const first = faults.find((each) => [each.subject, each.name].includes(wanted));
  const lineOf = (fault) => lines.findLast((line) => line.place <= fault.message) ?? lines[0];
  const marked = (fault) => having(make(fault === first ? "div.fault.sought" : "div.fault", faultView(fault)), {
    tabindex: -1,
    "data-target": `fault ${faults.indexOf(fault)}`,
  });
  return make("ol.talk", lines.map((line) => make(`li.${line.role}`,
    make("span.who", line.role), line.text && make("p.said", line.text), line.calls.map(madeCall),
    faults.filter((each) => lineOf(each) === line).map(marked))));
}

function conversationBody(item) {
  const talk = stored(`talk-${item.number}`), task = talk.task;
  return make("div.opened", part("Faults", bullets(talk.faults.map((each, number) => jump(`fault ${number}`, each.name)))), make("div.columns",
    part("Conversation",
      talk.lines.length ? linesView(talk) : make("p.method", "The results hold no messages."),
      talk.ending && make("p.notice", `It ended: ${talk.ending}`)),
    having(make("div.beside",
      part("Gold actions", task && goldView(task.actions, {})),
      part("Must state", task?.statements.length && make("p", task.statements.join(" · "))),
      part("Expected behaviour", task && bullets(task.expected)),
      part("Judges", judgesView(task?.alignment)),
      part("Description", talk.text && descriptionView(talk.text))), { tabindex: 0, role: "group", "aria-label": "The task" })));
}

function conversationSummary({ facets, trial, gist, faults }) {
  const [outcome] = facets.outcome;
  return [
    make("span.name", make("code", `task ${facets.task[0]}, trial ${trial}`), tag(outcome, OUTCOMES[outcome] ?? "warning"), tag(facets.agent[0])),
    make("span.gist", gist),
    make("span.clauses", faults.join(" · ")),
  ];
}

if (byId("talks")) {
  setUpList({ key: "conversation", unit: "conversations", items: stored("talks"), summary: conversationSummary, body: conversationBody });
}
