// A list with filters and a search, of which one item is open. `key` names that item in the address.
// Each item has an `id`, `facets` to filter by, and perhaps an `index`, the number that people call it by.
const PAGE = 25; // items at first, and twice as many at each "Show more"

function setUpList({ key, unit, items, summary, body }) {
  const search = byId("search"), list = byId("list");
  const selects = [...document.querySelectorAll(".filters select")];
  const section = list.closest("section").id;
  let matching = [], open, typing = false;

  const numbered = (item, text) => /^\d+$/.test(text) && item.index === Number(text);
  const named = (name) => name && (items.find((item) => item.id === name) ?? items.find((item) => numbered(item, name)));
  const wordsOf = (item) => (item.words ??= textOf(make("div", summary(item), body(item))).toLowerCase());

  function filter() {
    const query = search.value.trim().toLowerCase();
    const chosen = selects.filter((select) => select.value);
    const fitting = items.filter((item) => chosen.every((select) => item.facets[select.name].includes(select.value)));
    byId("clear").hidden = !query && !chosen.length;
    const conditions = [...(query ? [`“${query}”`] : []), ...chosen.map((select) => select.value)];
    byId("conditions").textContent = conditions.length ? `, filtered by ${conditions.join(" and ")}` : "";
    if (!query) return fitting;
    const words = query.split(/\s+/), number = query.replace(/^#/, "");
    const found = fitting.filter((item) => numbered(item, number) || words.every((word) => wordsOf(item).includes(word)));
    const nearness = (item) => (numbered(item, number) ? 2 : Number(wordsOf(item).includes(query)));
    return found.sort((one, other) => nearness(other) - nearness(one));
  }

  function showUpTo(count) {
    list.append(...matching.slice(list.childElementCount, count).map(row));
    byId("further").hidden = list.childElementCount === matching.length;
    const shown = byId("further").hidden ? "" : `, the first ${counted(list.childElementCount)} shown`;
    byId("found").textContent = `${counted(matching.length)} of ${counted(items.length)} ${unit}`;
    byId("shown").textContent = shown;
  }

  function row(item) {
    const element = draw(make(`details.item.${key}`, make("summary", summary(item))));
    element.firstChild.addEventListener("click", (event) => {
      event.preventDefault();
      unfold(item === open ? undefined : item);
      remember();
      reveal();
    });
    return element;
  }

  const elementOf = (item) => list.children[matching.indexOf(item)];

  function unfold(item) {
    elementOf(open)?.removeAttribute("open");
    elementOf(open)?.querySelector(".opened")?.remove();
    open = item;
    elementOf(open)?.append(draw(body(open)));
    elementOf(open)?.setAttribute("open", "");
  }

  function reveal() {
    if (open) goToTarget(elementOf(open).querySelector(".sought") ?? elementOf(open));
  }

  function refill(item) {
    matching = filter();
    if (item && !matching.includes(item)) matching = [item, ...matching];
    open = undefined;
    list.replaceChildren();
    showUpTo(Math.max(PAGE, matching.indexOf(item) + 1));
    unfold(item);
  }

  function remember(how) {
    typing = false;
    const filters = Object.fromEntries(selects.map((select) => [select.name, select.value]));
    record({ q: search.value, ...filters, [key]: open?.id, at: open ? "" : section }, how);
  }

  function follow() {
    const view = address();
    search.value = view.q ?? "";
    for (const select of selects) {
      const value = view[select.name] ?? "";
      // A clause that nothing violates has no option yet.
      if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
      select.value = value;
    }
    const item = named(view[key]);
    byId("missing").hidden = !view[key] || Boolean(item);
    byId("missing").textContent = `This page holds no ${key} “${view[key]}”.`;
    refill(item || undefined);
    typing = false;
    if (view.at || view[key] && !item) goToSection(view.at || section);
    else if (item) reveal();
    else scrollTo(0, 0);
    returnToLink();
  }

  search.addEventListener("input", () => {
    refill();
    remember(typing ? "replaceState" : "pushState"); // one step of history for a whole query
    typing = true;
  });
  for (const select of selects) select.addEventListener("input", () => (refill(), remember()));
  byId("clear").addEventListener("click", () => {
    for (const control of [search, ...selects]) control.value = "";
    refill();
    remember();
    search.focus();
  });
  byId("further").addEventListener("click", () => {
    const shown = list.childElementCount;
    showUpTo(2 * shown);
    list.children[shown].firstChild.focus();
  });
  addEventListener("beforeprint", () => showUpTo(matching.length));
  addEventListener("popstate", follow);
  follow();
}
