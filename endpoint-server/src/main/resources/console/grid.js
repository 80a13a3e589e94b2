// A result as a grid that scrolls, sorts, filters and copies. It is Tabulator, which gets nodes and never HTML.

import { copy, copyButton, el } from "./dom.js";
import { count } from "./format.js";
import { isNumeric } from "./sql.js";

const LONG_TEXT = 300;
const ROW_HEIGHT = 28;
const MOST_COPIED = 100_000;
const FORMULA = /^\s*[=+\-@]/;
const alphabet = new Intl.Collator();

/** `mark` gives the class of a cell, from its row and its column's position. The signal ends the grid. */
export function grid({ columns, rows }, signal, mark = () => "") {
  const frame = el("div.grid-frame", {}, el("div.grid"));
  frame.style.setProperty("--rows", Math.max(1, Math.min(rows.length, 100)));
  const whole = el("pre.whole-value", { hidden: true, tabIndex: 0, ariaLabel: "The whole value" });
  const matches = el("span.muted", { role: "status" });
  const tabulator = new Tabulator(frame.firstChild, {
    data: rows,
    columns: columns.map((column, i) => definition(column, i, mark)),
    rowHeader: { formatter: "rownum", headerSort: false, hozAlign: "right", width: 28 + 8 * `${rows.length}`.length },
    height: "100%",
    layout: "fitData",
    renderHorizontal: columns.length > 40 ? "virtual" : "basic",
    rowHeight: ROW_HEIGHT,
    placeholder: "No rows.",
    selectableRange: 1,
    selectableRangeRows: true,
    selectableRangeAutoFocus: false,
    headerSortTristate: true,
    keybindings: { navNext: false, navPrev: false },
  });
  signal.addEventListener("abort", () => tabulator.destroy());

  const selection = () => {
    const [range] = tabulator.getRanges();
    const picked = range.getColumns().filter((column) => column.getField() !== undefined);
    return {
      picked: picked.map((column) => Number(column.getField())),
      rows: range.getRows().map((row) => row.getData()),
    };
  };
  const show = (value) => Object.assign(whole, { hidden: false, textContent: value ?? "NULL" });
  tabulator.on("cellClick", (_, cell) => {
    const element = cell.getElement();
    const isCut = element.scrollWidth > element.clientWidth || /[↵…]/.test(element.textContent);
    if (isCut) show(cell.getValue());
    else whole.hidden = true;
  });
  tabulator.on("renderComplete", () => {
    const left = tabulator.getDataCount("active");
    matches.textContent = left < rows.length ? `${count(left)} of ${count(rows.length, "row")} match` : "";
  });
  frame.addEventListener("keydown", (event) => {
    if (event.target.matches("input") || rows.length === 0) return;
    if (event.key === "c" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      const { picked, rows } = selection();
      copy(forClipboard(columns, picked, rows.slice(0, MOST_COPIED), false));
    } else if (event.key === "Enter") {
      const { picked, rows } = selection();
      show(rows[0][picked[0]]);
    }
  });

  const all = () => forClipboard(columns, [...columns.keys()], tabulator.getData("active").slice(0, MOST_COPIED), true);
  const title = rows.length > MOST_COPIED ? `Copy the first ${count(MOST_COPIED)}` : "Copy with headers";
  return el("div", {}, frame, whole, el("div.toolbar.below", {}, copyButton(title, all), matches));
}

function definition(column, i, mark) {
  const isNumber = isNumeric(column);
  const name = column.name || "(no name)";
  const compare = isNumber ? compareNumbers : /char/.test(column.type) ? alphabet.compare : compareTexts;
  return {
    field: String(i),
    titleFormatter: () => el("span", { title: column.type }, name),
    formatter: (cell) => {
      const value = cell.getValue();
      const classes = [value === null && "null", mark(cell.getData(), i)].filter(Boolean);
      cell.getElement().classList.add(...classes);
      const text = value === null ? "NULL" : shownText(value, column);
      return new Text(text.length > LONG_TEXT ? `${text.slice(0, LONG_TEXT)}…` : text.replace(/\r?\n/g, "↵"));
    },
    hozAlign: isNumber ? "right" : "left",
    minWidth: 90,
    maxInitialWidth: 380,
    sorter: (one, other) => (one === null || other === null ? (other === null) - (one === null) : compare(one, other)),
    headerFilter: "input",
    headerFilterPlaceholder: "Filter",
    headerFilterParams: {
      elementAttributes: {
        "aria-label": `Filter ${name}`,
        title: "A text to look for, or a comparison such as >= 100",
      },
    },
    headerFilterFunc: (wanted, value) => passes(wanted, value, column, compare),
  };
}

/** Floats come with Java's exponents, as in 1.68E7. */
function shownText(value, column) {
  return /^(float|real)/.test(column.type) ? String(Number(value)) : value;
}

/** A filter is a comparison such as `>= 10`, or else a text to look for. */
function passes(wanted, value, column, compare) {
  const [, operator, operand] = /^(<=|>=|<>|<|>|=)?\s*(.*)$/s.exec(wanted);
  if (!operator)
    return (value === null ? "null" : shownText(value, column).toLowerCase()).includes(wanted.toLowerCase());
  if (operand === "") return true;
  const order = value === null ? NaN : compare(value, operand);
  return order < 0
    ? operator.includes("<")
    : order > 0
      ? operator.includes(">")
      : order === 0 && operator.includes("=");
}

/** Exact for decimals with more digits than a JavaScript number holds. */
function compareNumbers(one, other) {
  const difference = Number(one) - Number(other);
  if (difference !== 0 || one === other || !/^-?\d+\.?\d*,-?\d+\.?\d*$/.test(`${one},${other}`)) return difference;
  const scaled = (text) => {
    const [whole, fraction = ""] = text.split(".");
    return BigInt(whole + fraction.padEnd(38, "0").slice(0, 38));
  };
  return Number(scaled(one) - scaled(other));
}

function compareTexts(one, other) {
  return one < other ? -1 : Number(one > other);
}

/** Spreadsheets take the HTML, in which text is marked as text for Excel and for LibreOffice.
 *  In the plain form an apostrophe stops a formula. */
function forClipboard(columns, picked, rows, withHeaders) {
  const lines = rows.map((row) =>
    picked.map((i) => ({ text: row[i] ?? "", isText: /char|xml/.test(columns[i].type) })),
  );
  if (withHeaders) lines.unshift(picked.map((i) => ({ text: columns[i].name, isText: true })));
  const isOneValue = lines.length === 1 && picked.length === 1;
  const plain = ({ text, isText }) => {
    const safe = isText && FORMULA.test(text) ? `'${text}` : text;
    return /["\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const html = ({ text, isText }) =>
    `<td${isText ? ' x:str sdnum="1033;0;@"' : ""}>${text.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)}</td>`;
  return {
    "text/plain": isOneValue ? lines[0][0].text : lines.map((cells) => cells.map(plain).join("\t")).join("\n"),
    "text/html": `<table>${lines.map((cells) => `<tr>${cells.map(html).join("")}</tr>`).join("")}</table>`,
  };
}

/** Whether a CSV file would get an apostrophe before some text. */
export function hasFormulas({ columns, rows }) {
  const texts = [...columns.keys()].filter((i) => /char|xml/.test(columns[i].type));
  return rows.some((row) => texts.some((i) => FORMULA.test(row[i] ?? "")));
}
