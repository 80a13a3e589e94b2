// Running and recent queries, as far as the user may see them.

import { select } from "./api.js";
import { badge, card, el, heading, later } from "./dom.js";
import { count, duration, toSeconds } from "./format.js";
import { grid } from "./grid.js";
import { database } from "./place.js";

const RUNNING = `
  SELECT IIF(r.status = 'suspended', 'Queued', 'Running') AS [Status], r.total_elapsed_time AS [Time],
    r.session_id AS [Session], s.login_name AS [Login], DB_NAME(r.database_id) AS [Database],
    s.program_name AS [Program], t.text AS [Text]
  FROM sys.dm_exec_requests r
  JOIN sys.dm_exec_sessions s ON s.session_id = r.session_id
  CROSS APPLY sys.dm_exec_sql_text(r.sql_handle) t
  WHERE r.session_id <> @@SPID ORDER BY r.start_time`;
const RECENT = `
  SELECT TOP 200 status AS [Status], submit_time AS [Started (UTC)], total_elapsed_time_ms AS [Time],
    row_count AS [Rows], login_name AS [Login], command AS [Text], error_code AS [Error], work_reused AS [Reused],
    distributed_statement_id AS [Query id]
  FROM queryinsights.exec_requests_history ORDER BY submit_time DESC`;
const shown = {
  Status: badge,
  Error: (number) => (number === "0" ? "" : number),
  Time: duration,
  Rows: count,
  "Started (UTC)": toSeconds,
};

export function activityPage({ signal, refresh }) {
  const loading = select(database(), `${RUNNING};${RECENT}`, signal);
  const list = (index, empty) => later(loading.then((results) => grid(results[index], { shown, empty })));
  return el(
    "div.page",
    {},
    heading("Activity", "Your own queries, and those that you may see", el("button", { onclick: refresh }, "Refresh")),
    card("Running", list(0, "Nothing is running.")),
    card(`Recent, in ${database()}`, list(1, "Nothing has run since the server started.")),
  );
}
