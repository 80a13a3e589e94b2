// The query tabs, and the list of earlier queries. The page is made once, so that runs outlast a visit to another.

import { badge, el, note, tabRow } from "./dom.js";
import { address, database, useDatabase } from "./place.js";
import { QueryTab } from "./query-tab.js";
import { currentTab, earlierQueries, forgetQueries, onTabChanged, savedTabs, setCurrentTab } from "./store.js";

const FIRST_TEXT = "SELECT schema_name, table_name, version, file_count, row_count\nFROM sys.lakehouse_tables";
const CHECK_MILLIS = 15_000;

const strip = tabRow();
const earlier = el("section.card.earlier", { hidden: true });
const panels = el("div");
const tabs = new Map();
let current;

export function queryPage() {
  const toggleEarlier = ({ target }) => {
    earlier.hidden = !earlier.hidden;
    target.ariaExpanded = String(!earlier.hidden);
    showEarlier();
  };
  const bar = el(
    "div.toolbar.tab-bar",
    {},
    strip,
    el("button", { onclick: () => open("", database()) }, "New tab"),
    el("button", { onclick: toggleEarlier, ariaExpanded: "false" }, "Earlier queries"),
  );
  const element = el("div.page", {}, bar, earlier, panels);
  savedTabs().forEach(add);
  if (tabs.size === 0) add({ id: crypto.randomUUID(), number: 1, database: database(), sql: FIRST_TEXT });
  current = [...tabs.keys()].find((tab) => tab.saved.id === currentTab()) ?? tabs.keys().next().value;

  onTabChanged((id, changes) => [...tabs.keys()].find((tab) => tab.saved.id === id)?.follow(changes));

  // F5 runs, as in SSMS, wherever the focus is on this page.
  addEventListener("keydown", (event) => {
    if (event.key !== "F5" || event.ctrlKey || !element.checkVisibility()) return;
    event.preventDefault();
    current.run();
  });
  setInterval(() => element.checkVisibility() && !document.hidden && current.checkSession(), CHECK_MILLIS);
  return { element, show, useDatabase: (name) => current.useDatabase(name) };
}

/** An address with a database opens a new tab, whose text is not run. */
function show(named, sql) {
  if (named) {
    open(sql ?? "", named);
    history.replaceState(null, "", address("query"));
  } else {
    choose(current);
  }
}

function open(sql, database) {
  const number = Math.max(0, ...[...tabs.keys()].map((tab) => tab.saved.number)) + 1;
  choose(add({ id: crypto.randomUUID(), number, database, sql }));
  current.editor.focus();
}

function add(saved) {
  const tab = new QueryTab(saved, () => tabs.has(tab) && update(tab));
  const title = `Query ${saved.number}`;
  const button = el("button", { role: "tab", onclick: () => choose(tab) }, title);
  const closer = el("button.close", { ariaLabel: `Close ${title}`, onclick: () => close(tab) }, "×");
  tabs.set(tab, strip.appendChild(el("span.tab", { role: "presentation" }, button, closer)));
  panels.append(tab.element);
  return tab;
}

function choose(chosen) {
  current = chosen;
  setCurrentTab(chosen.saved.id);
  [...tabs.keys()].forEach(update);
  chosen.checkSession();
}

function update(tab) {
  const button = tabs.get(tab).firstChild;
  tab.element.hidden = tab !== current;
  button.ariaSelected = String(tab === current);
  button.dataset.state = tab.isRunning ? "running" : tab.hasTransaction ? "transaction" : "";
  if (tab === current && panels.checkVisibility()) useDatabase(tab.saved.database);
  showEarlier();
}

function close(tab) {
  const hasNewText = tab.saved.sql.trim() && !earlierQueries().some(({ sql }) => sql === tab.saved.sql.trim());
  const loss = tab.hasTransaction
    ? "Its open transaction will be rolled back."
    : tab.isRunning
      ? "Its query will be cancelled."
      : hasNewText && "Its text has not been run as it is, and will be lost.";
  if (loss && !confirm(`Close this tab? ${loss}`)) return;
  tabs.get(tab).remove();
  tabs.delete(tab);
  tab.close();
  if (tabs.size === 0) open("", database());
  else if (tab === current) choose([...tabs.keys()].at(-1));
}

function showEarlier() {
  if (earlier.hidden) return;
  const line = ({ sql, database, verdict, time }) =>
    el(
      "button.earlier-query",
      { onclick: () => open(sql, database), title: "Opens it in a new tab" },
      badge(verdict),
      el("span.muted", {}, `${new Date(time).toLocaleString()} · ${database}`),
      el("code", {}, sql.slice(0, 200)),
    );
  const lines = earlierQueries().map(line);
  const clear = el("button.small", { onclick: () => (forgetQueries(), showEarlier()) }, "Clear");
  earlier.replaceChildren(
    el("h2.toolbar", {}, "Earlier queries in this browser", clear),
    lines.length > 0 ? el("div", {}, ...lines) : note("None yet."),
  );
}
