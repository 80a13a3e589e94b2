// A column's profile: its counts, its range and a histogram. They come from queries, so they show what the viewer may see.

import { chart } from "./charts.js";
import { el, facts, note } from "./dom.js";
import { count } from "./format.js";
import { isNumeric, quoted } from "./sql.js";

const BARS = 20;

export async function profile(table, name, type, signal) {
  const isMoment = /^(date|smalldate)/.test(type);
  const hasScale = isMoment || isNumeric({ type });
  const column = type === "xml" ? `CAST(${quoted(name)} AS nvarchar(max))` : quoted(name);
  const position = `CAST(${isMoment ? `DATEDIFF_BIG(second, CAST('1970-01-01' AS date), ${column})` : column} AS float)`;
  const range = type === "bit" ? "NULL, NULL" : `MIN(${column}), MAX(${column})`;
  const scale = hasScale ? `MIN(${position}), MAX(${position})` : "NULL, NULL";
  const totals = await table.ask(
    `SELECT COUNT_BIG(*), COUNT_BIG(*) - COUNT_BIG(${column}), COUNT_BIG(DISTINCT ${column}), ${range}, ${scale} FROM ${table.sql}`,
  );
  const [rows, nulls, distinct, least, greatest, ...ends] = totals.rows[0];
  const [low, high] = ends.map(Number);
  const short = (text) => (text.length > 30 ? `${text.slice(0, 30)}…` : text);
  const summary = facts([
    ["Rows", rows, count],
    ["NULL", nulls, count],
    ["Distinct values", distinct, count],
    ["Lowest", least, short],
    ["Highest", greatest, short],
  ]);
  if (distinct === "0") return el("div.padded", {}, summary);

  const from = `FROM ${table.sql} WHERE ${column} IS NOT NULL`;
  if (hasScale && Number(distinct) > BARS && Number.isFinite(high - low) && high > low) {
    const width = (high - low) / BARS;
    const bar = `CAST(LEAST(${BARS - 1}, GREATEST(0, FLOOR((${position} - (${low.toExponential()})) / ${width.toExponential()}))) AS int)`;
    const counts = new Map((await table.ask(`SELECT ${bar}, COUNT_BIG(*) ${from} GROUP BY ${bar}`)).rows);
    const starts = Array.from({ length: BARS }, (_, i) => low + i * width);
    const label = (start) =>
      isMoment
        ? new Date(start * 1000).toISOString().slice(0, width < 86_400 ? 19 : 10)
        : String(
            Number(start.toPrecision(Math.min(15, 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(start) / width)))))),
          );
    return view(
      summary,
      `Rows in ${BARS} equal ranges. A label is the start of its range.`,
      starts.map(label),
      starts.map((_, i) => Number(counts.get(String(i)) ?? 0)),
      signal,
    );
  }
  const order = Number(distinct) > BARS ? "2 DESC, 1" : "1";
  const values = (
    await table.ask(`SELECT TOP ${BARS} ${column}, COUNT_BIG(*) ${from} GROUP BY ${column} ORDER BY ${order}`)
  ).rows;
  const title = Number(distinct) > BARS ? `The ${BARS} most frequent values` : "Rows with each value";
  return view(
    summary,
    title,
    values.map(([value]) => short(value)),
    values.map(([, times]) => Number(times)),
    signal,
  );
}

function view(summary, title, labels, values, signal) {
  return el("div.low", {}, el("div.padded", {}, summary), note(title), chart("bar", labels, values, "Rows", signal));
}
