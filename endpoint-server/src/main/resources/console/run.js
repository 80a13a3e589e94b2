// Runs a text in a tab's session, and shows what it produces as it comes.

import { events } from "./api.js";
import { el, failure, note } from "./dom.js";
import { count } from "./format.js";
import { resultCard } from "./results.js";

/** What a page can show. The statements go on past these. */
const MOST_RESULTS = 100;
const MOST_MESSAGES = 10_000;

/**
 * Fills `output`, and returns `{verdict, errorLines, isLost}`.
 *
 * @param tab `{id, session}`, where the session is the key of the one that the text counts on, if any
 * @param view for `resultCard`; its signal ends the results. `onEvent` hears of sessions, databases and transactions.
 */
export async function run(tab, request, output, cancel, { asPlan = false, onEvent = () => {}, ...view }) {
  const outcome = { verdict: "Done", errorLines: [], isLost: false };
  const messages = el("section.card.messages", { hidden: true, tabIndex: 0, role: "log", ariaLabel: "Messages" });
  const say = (line) => {
    messages.hidden = false;
    if (messages.childElementCount === MOST_MESSAGES) messages.append(note("Later messages are left out."));
    if (messages.childElementCount < MOST_MESSAGES || line.role === "alert") messages.append(line);
  };
  output.replaceChildren(messages);

  const base = `tabs/${encodeURIComponent(tab.id)}`;
  const cards = [];
  let [open, runId] = [null, ""];
  const finish = (rowCount) => {
    if (open && open.number < MOST_RESULTS)
      cards.push(output.appendChild(resultCard({ ...open, rowCount }, asPlan, view)));
    else if (open?.number === MOST_RESULTS) say(note(`Only the first ${MOST_RESULTS} results are shown.`));
    open = null;
  };
  let results = 0;
  try {
    const query = new URLSearchParams({ session: tab.session ?? "", ...(asPlan && { plan: "" }) });
    for await (const event of events(`${base}/run?${query}`, request, cancel)) {
      if (event.type === "columns") {
        open = { columns: event.columns, rows: [], number: results++ };
      } else if (event.type === "rows") {
        open.rows.push(...event.rows);
      } else if (event.type === "done" && open) {
        finish(event.total);
      } else if (event.type === "done") {
        say(el("p", {}, `${count(event.rowCount, "row")} affected`));
      } else if (event.type === "cut") {
        finish();
      } else if (event.type === "error") {
        finish();
        const line = event.procedure ? event.line : lineOf(event, request.sql);
        if (!event.procedure) outcome.errorLines.push(line);
        outcome.verdict = "Failed";
        const where = [event.procedure && `in ${event.procedure}`, line > 0 && `line ${line}`].filter(Boolean);
        say(failure(`${[`Error ${event.number}`, ...where].join(", ")}: ${event.text}`));
      } else if (event.type === "message") {
        say(el("p", {}, event.text));
      } else if (event.type === "lost") {
        Object.assign(outcome, { verdict: "Not run", isLost: true });
      } else {
        runId = event.run ?? runId;
        if (event.kept) {
          const path = `console/api/${base}/download`;
          cards.forEach((card, result) =>
            card.offerDownloads(event.kept.includes(result) && path, { run: runId, result }),
          );
        }
        onEvent(event);
      }
    }
  } catch (error) {
    finish();
    outcome.verdict = cancel.aborted ? "Cancelled" : "Failed";
    say(failure(error.message));
  }
  if (outcome.verdict === "Done" && messages.hidden && results === 0) {
    output.append(note(asPlan ? "The text has no query with a plan." : "The statements have run, and gave no rows."));
  }
  return outcome;
}

/** The results of one query of a page's, with their downloads. A later one takes its place on the server. */
export function pageResults(database, sql, signal, view = {}) {
  const output = el("div.stack", { ariaBusy: "true" });
  const waiting = note("Loading…");
  run({ id: "page" }, { database, sql }, output, signal, { signal, ...view }).then(() => {
    waiting.remove();
    output.ariaBusy = null;
  });
  output.append(waiting);
  return output;
}

/** The server names a statement's first line, as SQL Server does. What the message quotes may stand further down. */
function lineOf({ line, text }, sql) {
  const quote = /'([^']+)'/.exec(text)?.[1];
  if (!quote || line < 1) return line;
  const rest = sql.split("\n").slice(line - 1);
  const end = rest.findIndex((one) => /;\s*$|^\s*go\s*$/i.test(one));
  const statement = end < 0 ? rest : rest.slice(0, end + 1);
  const name = quote.split(".").at(-1);
  const found = [
    statement.findIndex((one) => one.includes(`'${quote}'`)),
    /^column /i.test(text) ? statement.findIndex((one) => one.split(/[^\p{L}\p{N}_]+/u).includes(name)) : -1,
  ].find((i) => i >= 0);
  return line + (found ?? 0);
}
