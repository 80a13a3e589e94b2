// The checks of the current database, and their runs.

import { select } from "./api.js";
import { badge, card, el, failure, heading, later } from "./dom.js";
import { count, toSeconds } from "./format.js";
import { grid } from "./grid.js";
import { address, database } from "./place.js";
import { literal } from "./sql.js";

const CHECKS = `
  SELECT name AS [Check], IIF(is_running = 1, 'running', ISNULL(last_status, 'not run')) AS [Status],
    name AS [Action], last_run_at AS [Last run], next_run_at AS [Next run], schedule AS [Schedule], owner_name AS [Owner],
    query AS [Query]
  FROM sys.checks ORDER BY name`;
const RUNS = `
  SELECT TOP 200 check_name AS [Check], status AS [Status], started_at AS [Started], triggered_by AS [Trigger],
    row_count AS [Rows], COALESCE(error_message, sample) AS [Findings], versions AS [Versions]
  FROM sys.check_runs`;

export function checksPage({ names: [chosen], signal, refresh }) {
  const runs = `${RUNS} ${chosen ? `WHERE check_name = ${literal(chosen)}` : ""} ORDER BY started_at DESC`;
  const loading = select(database(), `${CHECKS};${runs}`, signal);
  const top = heading("Checks", `In ${database()}. Times are in UTC.`, el("button", { onclick: refresh }, "Refresh"));
  const runNow = async (name, button) => {
    button.disabled = true;
    try {
      // It has no signal: leaving the page must not record an interrupted run.
      await select(database(), `EXEC sys.sp_run_check ${literal(name)}`);
      if (!signal.aborted) refresh();
    } catch (error) {
      top.after(failure(error.message));
      button.disabled = false;
    }
  };
  const shown = {
    Check: (name) => el("a", { href: address("checks", name) }, name),
    Status: badge,
    Rows: count,
    "Last run": toSeconds,
    "Next run": toSeconds,
    Started: toSeconds,
    Action: (name) => el("button.small", { onclick: (click) => runNow(name, click.target) }, "Run now"),
  };
  const list = (index, empty) => later(loading.then((results) => grid(results[index], { shown, empty })));
  return el(
    "div.page",
    {},
    top,
    card("Checks", list(0, "There are none that you may see. sys.sp_add_check adds one.")),
    card(chosen ? `Runs of ${chosen}` : "Recent runs", list(1, "No runs yet.")),
  );
}
