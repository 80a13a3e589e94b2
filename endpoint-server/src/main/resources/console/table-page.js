// One table or view: its sync state, columns, first rows, history and files.

import { records, select } from "./api.js";
import { chart } from "./charts.js";
import { badge, el, failure, heading, later, note, tabs } from "./dom.js";
import { count, size, toSeconds } from "./format.js";
import { grid } from "./grid.js";
import { useDatabase } from "./place.js";
import { openQuery } from "./query-page.js";
import { literal, quoted } from "./sql.js";

export function tablePage({ names: [database = "", schema = "", name = ""], signal, refresh }) {
  useDatabase(database);
  const table = {
    schema,
    name,
    sql: quoted(schema, name),
    ask: async (sql) => (await select(database, sql, signal))[0],
  };
  const query = async () => openQuery(await firstRows(table).catch(() => `SELECT TOP 100 * FROM ${table.sql}`));
  return el(
    "div.page",
    {},
    heading(
      `${schema}.${name}`,
      database,
      el("button", { onclick: refresh }, "Refresh"),
      el("button.primary", { onclick: query }, "Query"),
    ),
    later(content(table)),
  );
}

/** Only Delta tables have a log. */
async function content(table) {
  const [state] = records(
    await table.ask(`SELECT * FROM sys.lakehouse_tables
      WHERE schema_name = ${literal(table.schema)} AND table_name = ${literal(table.name)}`),
  );
  const parts = state
    ? { Columns: columns, Preview: preview, History: history, Files: files }
    : { Columns: columns, Preview: preview };
  const makers = Object.entries(parts).map(([title, part]) => [title, () => later(part(table))]);
  return el(
    "div.stack",
    {},
    state ? syncState(state) : null,
    state?.error ? failure(state.error) : null,
    el("section.card", {}, ...tabs(Object.fromEntries(makers))),
  );
}

function syncState(state) {
  const fact = (title, value, format) =>
    el("div.card", {}, el("dt", {}, title), el("dd", {}, value === null ? "–" : format(value)));
  return el(
    "dl.facts",
    {},
    fact("State", state.error ? "Error" : "In sync", badge),
    fact("Version", state.version, String),
    fact("Rows", state.row_count, count),
    fact("Files", state.file_count, count),
    fact("Size", state.size_bytes, size),
    fact("Last checked (UTC)", state.last_sync_time, toSeconds),
  );
}

function columnsOf(table) {
  return `FROM INFORMATION_SCHEMA.COLUMNS
    WHERE TABLE_SCHEMA = ${literal(table.schema)} AND TABLE_NAME = ${literal(table.name)}`;
}

async function columns(table) {
  const result = await table.ask(`
    SELECT COLUMN_NAME AS [Name], DATA_TYPE + CASE
        WHEN CHARACTER_MAXIMUM_LENGTH = -1 THEN '(max)'
        WHEN CHARACTER_MAXIMUM_LENGTH > 0 THEN CONCAT('(', CHARACTER_MAXIMUM_LENGTH, ')')
        WHEN DATA_TYPE IN ('decimal', 'numeric') THEN CONCAT('(', NUMERIC_PRECISION, ',', NUMERIC_SCALE, ')')
        WHEN DATA_TYPE IN ('datetime2', 'datetimeoffset', 'time') THEN CONCAT('(', DATETIME_PRECISION, ')')
        ELSE '' END AS [Type],
      LOWER(IS_NULLABLE) AS [Nullable]
    ${columnsOf(table)} ORDER BY ORDINAL_POSITION`);
  return grid(result, { empty: "It is not there, cannot be read, or is hidden from you." });
}

/** It names the columns that the user may read, as `*` would be refused to one who may read only some. */
async function firstRows(table) {
  const { rows } = await table.ask(`SELECT COLUMN_NAME ${columnsOf(table)}
    AND HAS_PERMS_BY_NAME(${literal(table.sql)}, 'OBJECT', 'SELECT', COLUMN_NAME, 'COLUMN') = 1
    ORDER BY ORDINAL_POSITION`);
  return `SELECT TOP 100 ${rows.map(([name]) => quoted(name)).join(", ") || "*"}\nFROM ${table.sql}`;
}

async function preview(table) {
  return grid(await table.ask(await firstRows(table)));
}

async function history(table) {
  const { columns, rows } = await table.ask(`DESCRIBE HISTORY ${table.sql} LIMIT 200`);
  const titles = new Map([
    ["version", "Version"],
    ["timestamp", "Time (UTC)"],
    ["operation", "Operation"],
    ["userName", "User"],
    ["operationParameters", "Parameters"],
    ["operationMetrics", "Metrics"],
  ]);
  const kept = [...titles.keys()].map((name) => columns.findIndex((column) => column.name === name));
  const commits = {
    columns: kept.map((i) => ({ ...columns[i], name: titles.get(columns[i].name) })),
    rows: rows.map((row) => kept.map((i) => row[i])),
  };
  return grid(commits, { shown: { "Time (UTC)": toSeconds } });
}

/** The report has a column for each range of sizes, with a name such as `FileSize[4MiB,64MiB)`. */
async function files(table) {
  const [health] = records(await table.ask(`EXEC sys.sp_get_table_health_metrics ${literal(table.sql)}`));
  const ranges = Object.keys(health).filter((name) => /^FileSize\[[1-9]/.test(name));
  const labels = ranges.map(rangeLabel);
  const values = ranges.map((name) => Number(health[name]));
  const anomaly = health.PotentialAnomalyType === "0" ? "" : ` ${health.PotentialAnomalyDescription}.`;
  return el(
    "div",
    {},
    note(`${count(health.FileCount, "file")}, by size.${anomaly}`),
    chart("bar", labels, values, "Files"),
  );
}

function rangeLabel(column) {
  const [from, to] = column
    .slice("FileSize[".length, -1)
    .replace(/(\d)([KMG])/g, "$1 $2")
    .split(",");
  if (!to) return from;
  return from === "1" ? `Under ${to}` : `${from}–${to}`;
}
