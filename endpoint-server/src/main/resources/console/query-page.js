// The query window. It is made once, so that its text and results outlast a visit to another page.

import { download, el, failure, note } from "./dom.js";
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
const editor = CodeMirror(editorFrame, {
  value: FIRST_TEXT,
  mode: "text/x-mssql",
  lineNumbers: true,
  matchBrackets: true,
  screenReaderLabel: "T-SQL",
  extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, F5: run, Tab: false, "Shift-Tab": false },
});
let running = null;

// The editor can measure itself only while it is on the page, and the user can drag its corner.
new ResizeObserver(() => editor.refresh()).observe(editorFrame);

export function queryPage() {
  return page;
}

/** Puts a text in the window without running it. Undo brings the former one back. */
export function openQuery(sql) {
  editor.setValue(sql);
  location.hash = "query";
}

function run() {
  // Blank lines stand for those above a selection, so that an error names the line that the editor shows.
  const sql = editor.somethingSelected()
    ? "\n".repeat(editor.getCursor("from").line) + editor.getSelection()
    : editor.getValue();
  const request = { sql, database: database() };
  exclusively(async (signal) => {
    output.replaceChildren();
    const outcome = await runForGrid(request, signal);
    if (outcome.database) useDatabase(outcome.database);
    const save = (result, index) =>
      result.isCut
        ? exclusively(async (again) => saveCsv(await runForCsv(request, index, again)))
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
