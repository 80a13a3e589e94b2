// What this browser keeps for a login: its tabs with their drafts, and its earlier queries.

import { loginName } from "./sign-in.js";

const MOST_QUERIES = 200;
const LONGEST_QUERY = 10_000;
const SECRET = /\b(password|secret)\s*=/i;

const prefix = () => `lakeport/${encodeURIComponent(loginName())}/`;

/** Each tab has a key of its own, so that a window saves only the one that has changed. */
export function savedTabs() {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(`${prefix()}tab/`))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .sort((one, other) => one.number - other.number);
}

/** Returns why the text was not saved, if it was not. */
export function saveTab(tab) {
  const isSecret = SECRET.test(tab.sql);
  if (!write(`tab/${tab.id}`, isSecret ? { ...tab, sql: "" } : tab))
    return "The browser has no room to save this text.";
  return isSecret ? "This text is not saved, as it holds a password." : "";
}

/** Hears what another window has changed in a tab, as its id and the changed properties. */
export function onTabChanged(listener) {
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (!key?.startsWith(`${prefix()}tab/`) || newValue === null) return;
    const [before, now] = [JSON.parse(oldValue) ?? {}, JSON.parse(newValue)];
    listener(now.id, Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== before[name])));
  });
}

export function forgetTab(id) {
  localStorage.removeItem(`${prefix()}tab/${id}`);
}

export function currentTab() {
  return sessionStorage.getItem(`${prefix()}current`);
}

export function setCurrentTab(id) {
  sessionStorage.setItem(`${prefix()}current`, id);
}

/** Newest first. */
export function earlierQueries() {
  return JSON.parse(localStorage.getItem(`${prefix()}history`)) ?? [];
}

export function remember(query) {
  if (query.sql.length > LONGEST_QUERY || SECRET.test(query.sql)) return;
  write("history", [query, ...earlierQueries().filter(({ sql }) => sql !== query.sql)].slice(0, MOST_QUERIES));
}

export function forgetQueries() {
  localStorage.removeItem(`${prefix()}history`);
}

function write(key, value) {
  try {
    localStorage.setItem(prefix() + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
