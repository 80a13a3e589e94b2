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
    return el("tr", {}, ...visible.map((column) => cell(row[column.i], column, shown[column.name] ?? cutText, record)));
  };
  const body = el("tbody", {}, ...rows.map(line));
  return el("div.list", { tabIndex: 0 }, el("table", {}, el("thead", {}, el("tr", {}, ...head)), body));
}

function cell(value, column, make, record) {
  const tag = isNumeric(column) ? "td.number" : "td";
  return value === null ? el(`${tag}.null`, {}, "–") : el(tag, {}, make(value, record));
}

/** A click shows all of a text that does not fit. */
export function cutText(value) {
  const element = el("div.text", {}, value.slice(0, LONG_TEXT).replace(/\r?\n/g, "↵"));
  element.onclick = () => {
    if (element.scrollWidth <= element.clientWidth && element.textContent === value) return;
    element.classList.add("whole");
    element.textContent = value;
  };
  return element;
}

/** The columns of a result that `titles` names, in its order and under its titles. */
export function titled({ columns, rows }, titles) {
  const kept = Object.keys(titles).map((name) => columns.findIndex((column) => column.name === name));
  return {
    columns: kept.map((i) => ({ ...columns[i], name: titles[columns[i].name] })),
    rows: rows.map((row) => kept.map((i) => row[i])),
  };
}
