// The checks of a database, and their recent runs.

import { execute, select } from "./api.js";
import { action, badge, card, el, heading, live } from "./dom.js";
import { count, toSeconds } from "./format.js";
import { address } from "./place.js";
import { literal } from "./sql.js";
import { table } from "./table.js";

export const STATUS = "IIF(is_running = 1, 'running', ISNULL(last_status, 'not run'))";
export const NEXT_RUN = `CASE WHEN is_enabled = 0 THEN 'paused' WHEN schedule = 'on change' THEN 'on change'
  ELSE CONVERT(varchar(19), next_run_at, 120) END`;

const CHECKS = `
  SELECT name AS [Check], ${STATUS} AS [Status], name AS [Action], last_run_at AS [Last run], ${NEXT_RUN} AS [Next run],
    IIF(schedule = 'on change', schedule, CONCAT(schedule, ' (', time_zone, ')')) AS [Schedule],
    NULLIF(notify, '') AS [Alerts to], owner_name AS [Owner]
  FROM sys.checks ORDER BY name`;

const RUNS = `
  SELECT TOP 200 check_name AS [Check], run_number AS [Run], status AS [Status], started_at AS [Started],
    triggered_by AS [Trigger], row_count AS [Rows], error_message AS [Error]
  FROM sys.check_runs`;

export function checksPage({ database, signal }) {
  const outcome = el("div");
  const shown = {
    Check: (name) => el("a", { href: address("check", database, name) }, name),
    Status: badge,
    "Last run": toSeconds,
    Action: (name) =>
      runButton("button.small", database, name, outcome, () => [checks, runs].forEach((list) => list.update())),
  };
  const empty = "There are none that you may see. Save a comparison as a check, or call sys.sp_add_check.";
  const checks = live(
    async (inBackground) => table((await select(database, CHECKS, signal, inBackground))[0], { shown, empty }),
    signal,
  );
  const runs = runList(database, "", signal);
  return el(
    "div.page",
    {},
    heading("Checks", `In ${database}. Times are in UTC.`),
    card("Checks", outcome, checks),
    card("Recent runs", runs),
  );
}

/** The run goes on if the page is left. `update` is called once it has started, and when it has ended. */
export function runButton(selector, database, name, outcome, update) {
  const onclick = action(outcome, async () => {
    const timer = setTimeout(update, 300);
    await execute(database, `EXEC sys.sp_run_check ${literal(name)}`).finally(() => clearTimeout(timer));
    update();
  });
  return el(selector, { onclick }, "Run now");
}

/** @param name of one check, or empty for all */
export function runList(database, name, signal) {
  const sql = `${RUNS} ${name ? `WHERE check_name = ${literal(name)}` : ""} ORDER BY started_at DESC`;
  const shown = {
    Check: (check) => el("a", { href: address("check", database, check) }, check),
    Run: (number, run) => el("a", { href: address("check", database, run.Check, number) }, `#${number}`),
    Status: badge,
    Rows: (rows) => count(rows),
    Started: toSeconds,
  };
  return live(
    async (inBackground) =>
      table((await select(database, sql, signal, inBackground))[0], { shown, empty: "No runs yet." }),
    signal,
  );
}
