// The conversations of the scores page. Each fault is marked at the message in which it happened.
const LAPSES = {
  missing: "Never done",
  different: "Done otherwise than the gold",
  extra: "Not asked for",
  unsaid: "Figure never stated",
  listed: "Figure only listed among others",
};
const OUTCOMES = { failed: "error", passed: "good" };

function faultsOf(talk) {
  const breaches = talk.breaches.map((each) => ({
    ...each,
    view: [
      make("p", make("b", each.rejected ? "Tried to break the policy, and the tool refused" : "Broke the policy"), ` with ${each.tool}.`,
        each.in_gold && " The gold breaks it too.",
        each.alternatives.length && ` On another reading of the customer's words: ${each.alternatives.join(", ")}.`),
      inContext(each.clause),
    ],
  }));
  const lapses = talk.lapses.map((each) => ({ ...each, view: make("p", make("b", LAPSES[each.kind]), ": ", each.tool, " ", each.detail) }));
  return [...breaches, ...lapses];
}

function madeCall(call) {
  const cut = call.length > call.answer.length && `… (${counted(call.length - call.answer.length)} more characters in the results file)`;
  const answer = call.answer && make("details.answer", make("summary", call.rejected ? "The tool refused" : "The tool's answer"), make("pre", call.answer, cut));
  return [make("p", callView(call, {})), answer];
}

function linesView(talk) {
  const faults = faultsOf(talk);
  // Opening a conversation leads to the fault that the list was filtered by.
  const wanted = ["clause", "tried"].map((name) => document.querySelector(`[name=${name}]`).value);
  const first = faults.find((each) => each.clause && wanted.includes(each.clause));
  const lineOf = (fault) => talk.lines.findLast((line) => line.place <= fault.message) ?? talk.lines[0];
  return make("ol.talk", talk.lines.map((line) => {
    const here = faults.filter((each) => lineOf(each) === line);
    return make(`li.${line.role}${here.includes(first) ? ".first-fault" : ""}`,
      make("span.who", line.role), line.text && make("p.said", line.text), line.calls.map(madeCall),
      here.map((each) => make("div.fault", each.view)));
  }));
}

function conversationBody(item) {
  const talk = stored(`talk-${item.number}`), task = talk.task;
  return make("div.opened", make("div.columns",
    part("Conversation",
      talk.lines.length ? linesView(talk) : make("p.method", "The results hold no messages."),
      talk.ending && make("p.notice", `It ended: ${talk.ending}`)),
    having(make("div.beside",
      part("Gold actions", task && goldView(task.actions, {})),
      part("Must state", task?.statements.length && make("p", task.statements.join(" · "))),
      part("Expected behaviour", task && bullets(task.expected)),
      part("Judges", judgesView(task?.alignment)),
      part("Description", talk.text && descriptionView(talk.text))), { tabindex: 0 })));
}

function conversationSummary({ facets, trial, gist }) {
  const [outcome] = facets.outcome;
  return [
    make("span.name", make("code", `task ${facets.task[0]}, trial ${trial}`), tag(outcome, OUTCOMES[outcome] ?? "warning"), tag(facets.agent[0])),
    make("span.gist", gist),
    make("span.clauses", [...facets.clause.map((each) => `broke ${each}`), ...facets.tried.map((each) => `tried ${each}`)].join(" · ")),
  ];
}

if (byId("talks")) {
  setUpList({ key: "conversation", unit: "conversations", items: stored("talks"), summary: conversationSummary, body: conversationBody });
}
