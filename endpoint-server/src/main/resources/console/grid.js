// A result as a table. Rows are added as they scroll into view.

import { el, note } from "./dom.js";
import { isNumeric } from "./sql.js";

const ROWS_AT_ONCE = 100;
const LONG_TEXT = 300;

/** `shown` maps a column's name to a function of its value, for the columns that are more than their text. */
export function grid({ columns, rows }, { shown = {}, empty = "No rows." } = {}) {
  const head = columns.map((column) =>
    el(isNumeric(column) ? "th.number" : "th", { title: column.type }, column.name || "(no name)"),
  );
  const body = el("tbody");
  const end = el("div.end");
  const table = el("table", {}, el("thead", {}, el("tr", {}, ...head)), body);
  const frame = el("div.grid", { tabIndex: 0 }, table, rows.length === 0 && note(empty), end);
  const makers = columns.map(({ name }) => (Object.hasOwn(shown, name) ? shown[name] : null));
  const addRows = () => {
    const next = rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE);
    body.append(...next.map((row) => el("tr", {}, ...row.map((value, i) => cell(value, columns[i], makers[i])))));
  };
  addRows();
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && addRows(), {
    root: frame,
    rootMargin: "400px",
  }).observe(end);
  return frame;
}

/** A click shows all of a text that does not fit. */
function cell(value, column, make) {
  const tag = isNumeric(column) ? "td.number" : "td";
  if (value === null) return el(`${tag}.null`, {}, "NULL");
  if (make) return el(tag, {}, make(value));
  const short = value.length > LONG_TEXT ? value.slice(0, LONG_TEXT) + "…" : value;
  const element = el(tag, {}, short.replace(/\r?\n/g, "↵"));
  const onclick = () => {
    element.classList.add("whole");
    element.textContent = value;
  };
  if (value.length > 40 || value.includes("\n")) element.addEventListener("click", onclick, { once: true });
  return element;
}
