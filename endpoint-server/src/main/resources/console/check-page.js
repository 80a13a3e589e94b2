// One check: its runs over time, the rows that a run found, the commit that broke it, and its settings.

import { records, select } from "./api.js";
import { chart } from "./charts.js";
import { NEXT_RUN, STATUS, runButton, runList } from "./checks-page.js";
import { markDifferences } from "./compare-page.js";
import { action, badge, card, el, facts, failure, heading, later, note, poll } from "./dom.js";
import { count, toSeconds } from "./format.js";
import { address } from "./place.js";
import { pageResults } from "./run.js";
import { scheduleFields } from "./schedule-fields.js";
import { literal } from "./sql.js";
import { table, titled } from "./table.js";

const TONES = { passed: "--good", failed: "--bad", error: "--warn" };
const HIDDEN =
  "What this run found is hidden. Only the check's owner and a sysadmin see it, and the owner only while their rights, and the definitions that it used, are those of the run. A new run shows what the owner may see now.";

export function checkPage(place) {
  const { database, names, signal } = place;
  const [name = "", number] = names;
  const outcome = el("div");
  const body = el("div");
  let showing = new AbortController();
  // Only the body is made anew, so that Run now is still there to hear how its run ends.
  const refresh = () => {
    if (signal.aborted) return;
    showing.abort();
    showing = new AbortController();
    const ending = AbortSignal.any([signal, showing.signal]);
    const isStarting = () => runNow.disabled;
    body.replaceChildren(later(content({ database, signal: ending, refresh, isStarting }, name, number)));
  };
  const runNow = runButton("button.primary", database, name, outcome, refresh);
  refresh();
  return el(
    "div.page",
    {},
    heading(name, `A check in ${database}. Times are in UTC.`, el("button", { onclick: refresh }, "Refresh"), runNow),
    outcome,
    body,
  );
}

async function content(place, name, number) {
  const { database, signal } = place;
  const [[check], runs] = (
    await select(
      database,
      `SELECT *, ${STATUS} AS status, ${NEXT_RUN} AS next_run FROM sys.checks WHERE name = ${literal(name)};
      SELECT run_number, started_at, status, row_count, error_number, error_message, warning
      FROM sys.check_runs WHERE check_name = ${literal(name)} ORDER BY run_number`,
      signal,
    )
  ).map(records);
  if (!check) return failure(`${database} has no such check that you may see.`);
  const run = number ? runs.find((one) => one.run_number === number) : runs.at(-1);
  const stack = el(
    "div.stack",
    {},
    facts([
      ["State", check.status, badge],
      ["Last run", check.last_run_at, toSeconds],
      ["Next run", check.next_run, String],
      ["Owner", check.owner_name, String],
    ]),
    ...(run ? findings(place, name, run) : number ? [note(`Run #${number} is no longer kept.`)] : []),
    check.last_status === "failed" && culprit(place, name),
    runs.length > 0 && card("Rows found by each run", overTime(runs, signal)),
    card("Runs", runList(database, name, signal)),
    card("Settings", el("pre.plan", { tabIndex: 0 }, check.query), later(settings(place, check))),
  );
  if (check.status === "running" || place.isStarting()) poll(stack, signal, () => refreshIfChanged(place, check));
  return stack;
}

async function refreshIfChanged({ database, signal, refresh }, { name, status }) {
  const sql = `SELECT ${STATUS} FROM sys.checks WHERE name = ${literal(name)}`;
  const [now] = await select(database, sql, signal, true).catch(() => []);
  if (now && now.rows[0]?.[0] !== status) refresh();
}

function findings({ database, signal }, name, run) {
  const title = `Run #${run.run_number}, at ${toSeconds(run.started_at)}`;
  const warning = run.warning ? el("p.note.warning", {}, run.warning) : null;
  if (run.status === "error")
    return [card(title, failure(`Error ${run.error_number}: ${run.error_message ?? HIDDEN}`))];
  if (run.status !== "failed")
    return [card(title, note(run.status === "passed" ? "It found no rows." : "It is running."), warning)];
  if (run.row_count === null) return [card(title, note(HIDDEN))];
  const sql = `SELECT * FROM sys.check_rows(${literal(name)}, ${BigInt(run.run_number)})`;
  return [
    el("h2.section", {}, `${title}, found ${count(run.row_count, "row")}`),
    warning,
    pageResults(database, sql, signal, { mark: markDifferences }),
  ];
}

/** The search runs the check's query several times, so it waits to be asked. */
function culprit({ database, signal }, name) {
  const answer = el("div");
  const onclick = action(answer, async () => {
    const [result] = await select(database, `EXEC sys.sp_bisect_check ${literal(name)}`, signal);
    const commits = titled(result, {
      table_name: "Table",
      version: "Version",
      timestamp: "Time",
      operation: "Operation",
      userName: "User",
      warning: "Warning",
    });
    const Version = (number, { Table }) => {
      const [lakehouse, schema, ...rest] = Table.split(".");
      return el("a", { href: address("table", lakehouse, schema, rest.join("."), "history", number) }, number);
    };
    answer.append(table(commits, { shown: { Version, Time: toSeconds } }));
  });
  return card("The commit that broke it", el("div.padded", {}, el("button", { onclick }, "Find the commit")), answer);
}

function overTime(runs, signal) {
  const labels = runs.map((run) => toSeconds(run.started_at));
  const values = runs.map((run) => Number(run.row_count));
  return el(
    "div.low",
    {},
    chart("bar", labels, values, "Rows", signal, (i) => TONES[runs[i]?.status] ?? "--muted"),
  );
}

async function settings({ database, signal, refresh }, check) {
  const { fields, asArguments } = await scheduleFields(database, check, signal);
  const outcome = el("div");
  const alter = (changes) =>
    action(outcome, async () => {
      await select(database, `EXEC sys.sp_alter_check @name = ${literal(check.name)}, ${changes()}`);
      refresh();
    });
  const isEnabled = check.is_enabled === "1";
  const pause = el(
    "button",
    { type: "button", onclick: alter(() => `@enabled = ${Number(!isEnabled)}`) },
    isEnabled ? "Pause" : "Resume",
  );
  return el(
    "form.form",
    { onsubmit: alter(asArguments) },
    ...fields,
    el("div.toolbar", {}, el("button.primary", {}, "Save"), pause),
    outcome,
  );
}
