// One table or view: its sync state, columns, first rows, history and files.

import { records, select } from "./api.js";
import { chart } from "./charts.js";
import { badge, card, el, facts, failure, heading, later, note } from "./dom.js";
import { count, size, toSeconds } from "./format.js";
import { address } from "./place.js";
import { profile } from "./profile.js";
import { pageResults } from "./run.js";
import { literal, quoted } from "./sql.js";
import { table as list, titled } from "./table.js";

const PREVIEW_ROWS = 100;
const MOST_CHANGED_ROWS = 10_000;
const MOST_FILES_TO_OPEN = 1000;

export function tablePage({ database, names: [schema = "", name = "", part = "columns", chosen], signal, refresh }) {
  const table = {
    database,
    schema,
    name,
    signal,
    sql: quoted(schema, name),
    address: (...parts) => address("table", database, schema, name, ...parts),
    ask: async (sql) => (await select(database, sql, signal))[0],
  };
  const query = async () => {
    const sql = await firstRows(table).catch(() => `SELECT TOP ${PREVIEW_ROWS} * FROM ${table.sql}`);
    location.hash = address("query", database, sql);
  };
  return el(
    "div.page",
    {},
    heading(
      `${schema}.${name}`,
      database,
      el("button", { onclick: refresh }, "Refresh"),
      el("a.button", { href: address("compare", database, quoted(database, schema, name)) }, "Compare with…"),
      el("button.primary", { onclick: query }, "Query"),
    ),
    later(content(table, part, chosen)),
  );
}

/** Only Delta tables have a log. */
async function content(table, part, chosen) {
  const [state] = records(
    await table.ask(`SELECT * FROM sys.lakehouse_tables
      WHERE schema_name = ${literal(table.schema)} AND table_name = ${literal(table.name)}`),
  );
  const parts = new Map(Object.entries({ columns, preview, ...(state && { history, files }) }));
  const shown = parts.has(part) ? part : "columns";
  const link = (name) =>
    el(
      "a",
      { href: table.address(name), ariaCurrent: name === shown ? "page" : null },
      name[0].toUpperCase() + name.slice(1),
    );
  return el(
    "div.stack",
    {},
    state ? syncState(table, state) : null,
    el("div.tabs", { role: "navigation", ariaLabel: "Parts of the table" }, ...[...parts.keys()].map(link)),
    later(parts.get(shown)(table, chosen)),
  );
}

/** A sound log can name files that are gone. Counting the rows opens each file, and reads no column. */
function syncState(table, state) {
  const mark = el("span", {}, badge(state.error ? "Error" : "Log is sound"));
  const place = el(
    "div.stack",
    {},
    facts([
      ["State", mark, (element) => element],
      ["Version", state.version, String],
      ["Rows", state.row_count, count],
      ["Files", state.file_count, count],
      ["Size", state.size_bytes, size],
      ["Last checked (UTC)", state.last_sync_time, toSeconds],
    ]),
    state.error ? failure(state.error) : null,
  );
  if (!state.error && state.file_count !== null && Number(state.file_count) <= MOST_FILES_TO_OPEN) {
    mark.ariaBusy = "true";
    table
      .ask(`SELECT COUNT_BIG(*) FROM ${table.sql} OPTION (USE HINT ('DISABLE_RESULT_SET_CACHE'))`)
      .then(() => mark.replaceChildren(badge("In sync")))
      .catch((error) => {
        mark.replaceChildren(badge("Error"));
        place.append(failure(error.message));
      })
      .finally(() => (mark.ariaBusy = null));
  }
  return place;
}

function columnsOf(table) {
  return `FROM INFORMATION_SCHEMA.COLUMNS
    WHERE TABLE_SCHEMA = ${literal(table.schema)} AND TABLE_NAME = ${literal(table.name)}`;
}

/** With the profile of the chosen one. */
async function columns(table, chosen) {
  const result = await table.ask(`
    SELECT COLUMN_NAME AS [Name], DATA_TYPE + CASE
        WHEN CHARACTER_MAXIMUM_LENGTH = -1 THEN '(max)'
        WHEN CHARACTER_MAXIMUM_LENGTH > 0 THEN CONCAT('(', CHARACTER_MAXIMUM_LENGTH, ')')
        WHEN DATA_TYPE IN ('decimal', 'numeric') THEN CONCAT('(', NUMERIC_PRECISION, ',', NUMERIC_SCALE, ')')
        WHEN DATA_TYPE IN ('datetime2', 'datetimeoffset', 'time') THEN CONCAT('(', DATETIME_PRECISION, ')')
        ELSE '' END AS [Type],
      LOWER(IS_NULLABLE) AS [Nullable]
    ${columnsOf(table)} ORDER BY ORDINAL_POSITION`);
  const shown = { Name: (name) => el("a", { href: table.address("columns", name), title: "Shows its profile" }, name) };
  const type = result.rows.find(([name]) => name === chosen)?.[1];
  return el(
    "div.stack",
    {},
    type ? card(`Profile of ${chosen}`, later(profile(table, chosen, type, table.signal))) : null,
    el(
      "section.card",
      {},
      list(result, { shown, empty: "This table is not there, cannot be read, or is hidden from you." }),
    ),
  );
}

/** It names the columns that the user may read, as `*` would be refused to one who may read only some. */
async function firstRows(table) {
  const { rows } = await table.ask(`SELECT COLUMN_NAME ${columnsOf(table)}
    AND HAS_PERMS_BY_NAME(${literal(table.sql)}, 'OBJECT', 'SELECT', COLUMN_NAME, 'COLUMN') = 1
    ORDER BY ORDINAL_POSITION`);
  return `SELECT TOP ${PREVIEW_ROWS} ${rows.map(([name]) => quoted(name)).join(", ") || "*"}\nFROM ${table.sql}`;
}

async function preview(table) {
  const rows = pageResults(table.database, await firstRows(table), table.signal);
  return el("div.stack", {}, el("p.muted", {}, `Up to ${PREVIEW_ROWS} rows, in no particular order`), rows);
}

/** With the rows that the chosen commit changed. */
async function history(table, chosen) {
  const commits = titled(await table.ask(`DESCRIBE HISTORY ${table.sql} LIMIT 200`), {
    version: "Version",
    timestamp: "Time (UTC)",
    operation: "Operation",
    userName: "User",
    operationParameters: "Parameters",
    operationMetrics: "Metrics",
  });
  const link = (text, { Version }) =>
    el("a", { href: table.address("history", Version), title: "Shows its changed rows" }, text);
  const shown = { Version: link, Operation: link, "Time (UTC)": toSeconds };
  return el(
    "div.stack",
    {},
    ...(/^\d+$/.test(chosen) ? changedRows(table, BigInt(chosen)) : []),
    el("section.card", {}, list(commits, { shown })),
  );
}

function changedRows(table, version) {
  const sql =
    version === 0n
      ? `SELECT TOP ${MOST_CHANGED_ROWS} *, 'insert' AS _change_type FROM ${table.sql} VERSION AS OF 0`
      : `SELECT TOP ${MOST_CHANGED_ROWS} * FROM sys.table_diff(${literal(table.sql)}, ${version - 1n}, ${version}) ORDER BY 1, _change_type`;
  const mark = ({ columns }) => {
    const kind = columns.findIndex(({ name }) => name === "_change_type");
    return (row) => (row[kind] === "insert" ? "inserted" : "deleted");
  };
  return [
    el("h2.section", {}, `Rows that version ${version} inserted and deleted (up to ${count(MOST_CHANGED_ROWS)})`),
    pageResults(table.database, sql, table.signal, { mark, empty: "It changed no row that you may see." }),
  ];
}

/** The report has a column for each range of sizes, with a name such as `FileSize[4MiB,64MiB)`. */
async function files(table) {
  const [health] = records(await table.ask(`EXEC sys.sp_get_table_health_metrics ${literal(table.sql)}`));
  const ranges = Object.keys(health).filter((name) => /^FileSize\[[1-9]/.test(name));
  const labels = ranges.map(rangeLabel);
  const values = ranges.map((name) => Number(health[name]));
  const anomaly = health.PotentialAnomalyType === "0" ? "" : ` ${health.PotentialAnomalyDescription}.`;
  return el(
    "section.card",
    {},
    note(`${count(health.FileCount, "file")}, by size.${anomaly}`),
    chart("bar", labels, values, "Files", table.signal),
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
