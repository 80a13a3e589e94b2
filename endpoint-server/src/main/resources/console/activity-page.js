// Running and recent queries, as far as the user may see them. The lists refresh themselves.

import { select } from "./api.js";
import { action, badge, card, el, heading, live, note } from "./dom.js";
import { count, duration, toSeconds } from "./format.js";
import { literal } from "./sql.js";
import { cutText, table } from "./table.js";

const RUNNING = `
  SELECT IIF(r.status = 'suspended', 'Queued', 'Running') AS [Status], r.dist_statement_id AS [Action], t.text AS [Text],
    r.total_elapsed_time AS [Time], r.session_id AS [Session], s.login_name AS [Login],
    DB_NAME(r.database_id) AS [Database], s.program_name AS [Program]
  FROM sys.dm_exec_requests r
  JOIN sys.dm_exec_sessions s ON s.session_id = r.session_id
  CROSS APPLY sys.dm_exec_sql_text(r.sql_handle) t
  WHERE t.text NOT LIKE '/* Activity */%' OR s.login_name <> SUSER_SNAME() ORDER BY r.start_time`;

const RECENT = `
  SELECT TOP 200 status AS [Status], command AS [Text], submit_time AS [Started (UTC)],
    total_elapsed_time_ms AS [Time], row_count AS [Rows], login_name AS [Login], work_reused AS [Reused],
    distributed_statement_id AS [Query id],
    IIF(error_code = 0, '', CONCAT(error_code, ': ', error_description)) AS _error
  FROM queryinsights.exec_requests_history ORDER BY submit_time DESC`;

export function activityPage({ database, signal }) {
  const outcome = el("div");
  const stop = (id) =>
    action(outcome, async () => {
      await select(database, `KILL ${literal(id)}`).finally(running.update);
      outcome.append(note("The request was stopped."));
    });
  const shown = {
    Status: badge,
    // The id keeps a refresh from taking one request's row for another's.
    Action: (id) => el("button.small", { onclick: stop(id), value: id }, "Stop"),
    Text: (text, { _error }) => el("div", {}, cutText(text), _error ? el("div.reason", {}, cutText(_error)) : null),
    Time: duration,
    Rows: (rows) => count(rows),
    "Started (UTC)": toSeconds,
  };
  const list = (sql, empty) =>
    live(async (inBackground) => {
      const [result] = await select(database, `/* Activity */ ${sql}`, signal, inBackground);
      return table(result, { shown, empty });
    }, signal);
  const running = list(RUNNING, "Nothing is running.");
  return el(
    "div.page",
    {},
    heading("Activity", "Your own queries, and those that you may see. A list holds still while you point at it."),
    card("Running", outcome, running),
    card(`Recent, in ${database}`, list(RECENT, "Nothing has run since the server started.")),
  );
}
