// Runs the text of the query window, and collects what it produces.

import { events } from "./api.js";
import { count } from "./format.js";

/** What a page can hold. The query is cancelled when it has more. */
const MOST = { rows: 10_000, results: 100, messages: 10_000, characters: 50_000_000 };

/** Gives `{results, messages, database, verdict}`. A result is `isWhole` only if the server has said so. */
export async function runForGrid(request, signal) {
  const outcome = { results: [], messages: [], database: null, verdict: "Done" };
  const { results, messages } = outcome;
  const fail = (verdict, text) => {
    outcome.verdict = verdict;
    messages.push({ isError: true, text });
  };
  let open = null;
  let characters = 0;
  try {
    for await (const event of events({ ...request, csv: true }, signal)) {
      characters += (event.csv ?? event.text ?? "").length;
      if (event.type === "columns") {
        results.push((open = { columns: event.columns, rows: [], csv: [event.csv] }));
      } else if (event.type === "rows") {
        open.rows.push(...event.rows);
        open.csv.push(event.csv);
      } else if (event.type === "done" && open) {
        open.isWhole = true;
        open = null;
      } else if (event.type === "done") {
        messages.push({ text: `${count(event.rowCount, "row")} affected` });
      } else if (event.type === "cut") {
        open = null;
      } else if (event.type === "error") {
        open = null;
        fail("Failed", describe(event));
      } else if (event.type === "message") {
        messages.push({ text: event.text });
      } else if (event.type === "database") {
        outcome.database = event.name;
      }
      const held = { rows: open?.rows.length, results: results.length, messages: messages.length, characters };
      const excess = Object.keys(MOST).find((what) => held[what] > MOST[what]);
      if (excess) {
        if (open) Object.assign(open, { isCut: true, rows: open.rows.slice(0, MOST.rows) });
        outcome.verdict = "Stopped";
        messages.push({ text: `Stopped after ${count(MOST[excess])} ${excess}. Later statements may not have run.` });
        break;
      }
    }
  } catch (error) {
    fail(signal.aborted ? "Cancelled" : "Failed", error.message);
  }
  return outcome;
}

/** The CSV of the result at this index, in parts, however long. It throws unless it is whole and has this header. */
export async function runForCsv(request, index, header, signal) {
  const parts = [];
  let current = -1;
  let isWhole = false;
  for await (const event of events({ ...request, rows: false, csv: true }, signal)) {
    if (event.type === "columns") current++;
    if (current !== index || isWhole) continue;
    if (event.type === "error") throw new Error(describe(event));
    if (event.type === "cut") break;
    if (event.csv) parts.push(event.csv);
    isWhole = event.type === "done";
  }
  if (!isWhole || parts[0] !== header) throw new Error("This time the text did not give that result.");
  return parts;
}

function describe({ number, procedure, line, text }) {
  return `Error ${number}, ${procedure ? `in ${procedure}, ` : ""}line ${line}: ${text}`;
}
