// Rows, facts and calls in words. `rows` is one task's database, to which its ids link.
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::\d\d)?)?$/;
const NOW = stored("now", null);
const HOUR = 3600e3;
const MONTH_AND_DAY = new Intl.DateTimeFormat("en-US", { month: "long", day: "numeric", timeZone: "UTC" });
const moment = (text) => Date.parse(`${text.replace(" ", "T")}${text.length > 10 ? "" : "T00:00"}Z`);
const isObject = (value) => typeof value === "object" && value !== null;
const plural = (count, unit) => `${count} ${unit}${count === 1 ? "" : "s"}`;

// A first search words every record of the page, in which the same dates and names recur.
function cached(words) {
  const known = new Map();
  return (text) => known.get(text) ?? known.set(text, words(text)).get(text);
}

const dateWords = cached((text) => {
  const [, day, time] = ISO.exec(text);
  if (Number.isNaN(moment(text))) return text;
  const monthAndDay = MONTH_AND_DAY.format(moment(day)), year = day.slice(0, 4);
  const date = NOW?.startsWith(year) ? monthAndDay : `${monthAndDay}, ${year}`;
  return time ? `${date} at ${time}` : date;
});

// Rules on time often count hours, so a near moment is given to the minute.
function distanceWords(text) {
  const hours = (moment(text) - moment(NOW)) / HOUR, days = (moment(text.slice(0, 10)) - moment(NOW.slice(0, 10))) / (24 * HOUR);
  const direction = (span, past) => (past ? `${span} ago` : `in ${span}`);
  if (text.length > 10 && NOW.length > 10 && Math.abs(hours) < 96) {
    const minutes = Math.round(Math.abs(hours) * 60);
    return direction(`${plural(Math.floor(minutes / 60), "hour")} ${plural(minutes % 60, "minute")}`, hours < 0);
  }
  return days ? direction(plural(Math.abs(days), "day"), days < 0) : "today";
}

function valueWords(value) {
  if (value === null || value === undefined || value === "") return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(valueWords).join("; ") || "none";
  if (isObject(value)) return Object.entries(value).map(([name, inner]) => `${nameWords(name)} ${valueWords(inner)}`).join(", ") || "none";
  return typeof value === "string" && ISO.test(value) ? dateWords(value) : String(value);
}

const nameWords = cached((name) => {
  if (ISO.test(name)) return dateWords(name);
  return /^\d{1,2}$/.test(name) ? `no. ${Number(name) + 1}` : /\d/.test(name) ? name : name.replaceAll("_", " ");
});

function factValue(value) {
  const dated = NOW && typeof value === "string" && ISO.test(value) && !Number.isNaN(moment(value));
  return dated ? `${dateWords(value)}, ${distanceWords(value)}` : valueWords(value);
}

const recordKey = (table, id) => JSON.stringify([table, id]);

function linked(value, rows) {
  const table = typeof value === "string" && Object.keys(rows).find((name) => Object.hasOwn(rows[name], value));
  return table ? jump(recordKey(table, value), value) : valueWords(value);
}

const fieldWords = (field) => field.split(".").map(nameWords).join(" › ");
const cellName = ({ table, id, field }, rows) => [nameWords(table), " ", linked(id, rows), field && `, ${fieldWords(field)}`];

// Rules often count the records inside a field, so their number comes first.
function valueView(value) {
  const inner = isObject(value) ? Object.values(value) : [];
  if (!inner.length || !inner.every(isObject)) return make("b", factValue(value));
  return [make("b", String(inner.length)), ` (${inner.map(valueWords).join("; ")})`];
}

// A line for each record. `because` has the values at the opening, and `changed` those that calls left.
function factsView({ because, changed }, rows) {
  const records = new Map();
  for (const fact of [...because, ...changed]) {
    const key = recordKey(fact.table, fact.id);
    records.set(key, [...(records.get(key) ?? []), fact]);
  }
  const lines = [...records.values()].map((own) => {
    const fields = [...new Set(own.map((fact) => fact.field))].map((field, place) => {
      const [first, later] = own.filter((fact) => fact.field === field);
      return [place && " · ", fieldWords(field), " ", valueView(first.value), later && [", and after an earlier call ", valueView(later.value)]];
    });
    return [nameWords(own[0].table), " ", linked(own[0].id, rows), changed.includes(own[0]) && ", after an earlier call", ": ", fields];
  });
  return lines.length && [make("p.method", NOW ? `The deciding facts, on ${dateWords(NOW)}:` : "The deciding facts:"), bullets(lines)];
}

function inline(value, rows) {
  if (!isObject(value)) return linked(value, rows);
  const entries = Object.entries(value);
  const [open, close] = Array.isArray(value) ? "[]" : "()";
  const shown = entries.map(([name, inner]) => [Array.isArray(value) ? "" : make("i", `${nameWords(name)} `), inline(inner, rows)]);
  return [open, shown.map((each, place) => [place ? ", " : "", each]), close];
}

const callView = (call, rows) => make("span.call", make("b", call.name), " ", inline(call.arguments, rows));

// `marked` holds the dotted paths of the deciding fields.
function fieldsView(value, path, marked, rows) {
  if (!isObject(value) || !Object.keys(value).length) return linked(value, rows);
  return make("dl", Object.entries(value).map(([name, inner]) => {
    const here = path ? `${path}.${name}` : name;
    const shown = fieldsView(inner, here, marked, rows);
    return make(marked.has(here) ? "div.deciding" : "div", make("dt", nameWords(name)), make("dd", shown));
  }));
}

function recordsView(rows, facts) {
  return Object.entries(rows).filter(([, records]) => Object.keys(records).length).map(([table, records]) => [
    make("h4", nameWords(table)),
    Object.entries(records).map(([id, row]) => {
      const marked = new Set(facts.filter((fact) => fact.table === table && fact.id === id).map((fact) => fact.field));
      const record = make("details.record", make("summary", make("code", id), marked.size && [" ", tag("decides", "warning")]), fieldsView(row, "", marked, rows));
      return having(record, { "data-target": recordKey(table, id), ...(marked.size && { open: "" }) });
    }),
  ]);
}
