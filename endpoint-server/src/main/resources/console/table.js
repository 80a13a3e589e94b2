// A short list as a plain table, whose cells can hold links and buttons.

import { el, note } from "./dom.js";
import { isNumeric } from "./sql.js";

const LONG_TEXT = 300;

/**
 * `shown` maps a column's name to a function of its value and its row, for the columns that are more than their text.
 * A column whose name starts with an underscore is only for those functions.
 */
export function table({ columns, rows }, { shown = {}, empty = "No rows." } = {}) {
  if (rows.length === 0) return note(empty);
  const visible = columns.map((column, i) => ({ ...column, i })).filter(({ name }) => !name.startsWith("_"));
  const head = visible.map((column) => el(isNumeric(column) ? "th.number" : "th", {}, column.name));
  const line = (row) => {
    const record = Object.fromEntries(columns.map(({ name }, i) => [name, row[i]]));
    return el("tr", {}, ...visible.map((column) => cell(row[column.i], column, shown[column.name], record)));
  };
  const body = el("tbody", {}, ...rows.map(line));
  return el("div.list", { tabIndex: 0 }, el("table", {}, el("thead", {}, el("tr", {}, ...head)), body));
}

/** A click shows all of a text that does not fit. */
function cell(value, column, make, record) {
  const tag = isNumeric(column) ? "td.number" : "td";
  if (value === null) return el(`${tag}.null`, {}, "–");
  if (make) return el(tag, {}, make(value, record));
  const element = el(tag, {}, value.slice(0, LONG_TEXT).replace(/\r?\n/g, "↵"));
  element.onclick = () => {
    if (element.scrollWidth <= element.clientWidth && element.textContent === value) return;
    element.classList.add("whole");
    element.textContent = value;
  };
  return element;
}
