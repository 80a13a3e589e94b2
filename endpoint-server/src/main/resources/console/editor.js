// The editor of a query tab, which is CodeMirror.

import { completions } from "./completion.js";

/** Those that CodeMirror's mode for SQL Server lacks. */
const MORE_KEYWORDS = `apply avg case cast catch convert deny describe else end except execute explain fetch full function
  grant intersect kill max min offset option over partition print procedure qualify return returns revoke
  sum then throw to top tran transaction try waitfor when while`;

/** `database` gives the one whose names are completed. */
export function createEditor(frame, value, run, database) {
  const mssql = CodeMirror.resolveMode("text/x-mssql");
  const added = Object.fromEntries(MORE_KEYWORDS.split(/\s+/).map((word) => [word, true]));
  const keywords = { ...mssql.keywords, ...mssql.atoms, ...added };
  const complete = () =>
    editor.showHint({ hint: () => completions(editor, database(), Object.keys(keywords)), completeSingle: false });
  let letsTabLeave = false;
  const indent = (command) => () => (letsTabLeave ? CodeMirror.Pass : editor.execCommand(command()));
  const editor = CodeMirror(frame, {
    value,
    mode: { ...mssql, keywords, atoms: {} },
    lineNumbers: true,
    matchBrackets: true,
    indentUnit: 4,
    screenReaderLabel: "T-SQL. Press Escape and then Tab to leave.",
    extraKeys: {
      "Ctrl-Enter": run,
      "Cmd-Enter": run,
      "Ctrl-Space": complete,
      Esc: () => (letsTabLeave = true),
      Tab: indent(() => (editor.somethingSelected() ? "indentMore" : "insertSoftTab")),
      "Shift-Tab": indent(() => "indentLess"),
    },
  });
  // CodeMirror's own keys would take a Tab that is passed on.
  editor.setOption("keyMap", { Tab: false, "Shift-Tab": false, fallthrough: "default" });
  editor.on("blur", () => (letsTabLeave = false));
  editor.on("inputRead", (_, { text }) => text[0] === "." && complete());
  editor.on("change", () => {
    letsTabLeave = false;
    markLines(editor, []);
  });
  // It can measure itself only while it is on the page, and the user can drag its corner.
  new ResizeObserver(() => editor.refresh()).observe(frame);
  return editor;
}

/** Blank lines stand for those above a selection, so that an error names the line that the editor shows. */
export function textToRun(editor) {
  return editor.somethingSelected()
    ? "\n".repeat(editor.getCursor("from").line) + editor.getSelection()
    : editor.getValue();
}

/** @param lines counted from 1 */
export function markLines(editor, lines) {
  editor.state.faulty?.forEach((line) => editor.removeLineClass(line, "background", "faulty"));
  const present = lines.filter((line) => line >= 1 && line <= editor.lineCount());
  editor.state.faulty = present.map((line) => editor.addLineClass(line - 1, "background", "faulty"));
  if (present.length > 0) editor.scrollIntoView({ line: present[0] - 1, ch: 0 }, 20);
}
