// The query window. It is made once, so that its text and results outlast a visit to another page.

import { download, el, failure, note } from "./dom.js";
import { createEditor, textToRun } from "./editor.js";
import { duration } from "./format.js";
import { database, useDatabase } from "./place.js";
import { resultsView } from "./results.js";
import { runForCsv, runForGrid } from "./run.js";

const FIRST_TEXT = "SELECT schema_name, table_name, version, file_count, row_count\nFROM sys.lakehouse_tables";

const runButton = el("button.primary", { onclick: run, title: "Ctrl+Enter" }, "Run");
const cancelButton = el("button", { onclick: () => running.abort(), disabled: true }, "Cancel");
const status = el("span.status.muted", { role: "status" }, "Ctrl+Enter runs the selection, or else everything.");
const editorFrame = el("div.editor");
const output = el("div.stack", {}, note("Results appear here."));
const page = el(
  "div.page",
  {},
  el("section.card", {}, editorFrame, el("div.toolbar.padded", {}, runButton, cancelButton, status)),
  output,
);
const editor = createEditor(editorFrame, FIRST_TEXT, run);
let running = null;

export function queryPage() {
  return page;
}

/** Puts a text in the window without running it. Undo brings the former one back. */
export function openQuery(sql) {
  editor.setValue(sql);
  location.hash = "query";
}

function run() {
  const request = { sql: textToRun(editor), database: database() };
  exclusively(async (signal) => {
    output.replaceChildren();
    const outcome = await runForGrid(request, signal);
    if (outcome.database) useDatabase(outcome.database);
    const save = (result, index) =>
      result.isCut
        ? exclusively(async (again) => saveCsv(await runForCsv(request, index, result.csv[0], again)))
        : saveCsv(result.csv);
    output.replaceChildren(...resultsView(outcome, save));
    return outcome.verdict;
  });
}

/** Without the byte order mark, Excel would not read it as UTF-8. */
function saveCsv(parts) {
  download("result.csv", ["\ufeff", ...parts], "text/csv");
  return "Downloaded";
}

/** Does one piece of work at a time, which Cancel can stop. The work returns a word for how it ended. */
async function exclusively(work) {
  if (running) return;
  const start = performance.now();
  const show = (word) => (status.textContent = `${word} · ${duration(performance.now() - start)}`);
  const clock = setInterval(show, 500, "Running");
  setRunning(new AbortController());
  status.textContent = "Running";
  try {
    show(await work(running.signal));
  } catch (error) {
    output.prepend(failure(error.message));
    show(running.signal.aborted ? "Cancelled" : "Failed");
  } finally {
    clearInterval(clock);
    setRunning(null);
  }
}

function setRunning(controller) {
  running = controller;
  runButton.disabled = running !== null;
  cancelButton.disabled = running === null;
}
