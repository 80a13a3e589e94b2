// The editor of the query window, which is CodeMirror.

/** Those that CodeMirror's mode for SQL Server lacks. */
const MORE_KEYWORDS = `apply avg case cast catch convert deny describe else end except execute explain fetch full function
  grant intersect max min offset option over partition print procedure return returns revoke
  sum then throw to top try when while`;

export function createEditor(frame, value, run) {
  const mssql = CodeMirror.resolveMode("text/x-mssql");
  const added = Object.fromEntries(MORE_KEYWORDS.split(/\s+/).map((word) => [word, true]));
  const editor = CodeMirror(frame, {
    value,
    mode: { ...mssql, keywords: { ...mssql.keywords, ...mssql.atoms, ...added }, atoms: {} },
    lineNumbers: true,
    matchBrackets: true,
    screenReaderLabel: "T-SQL",
    extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, F5: run, Tab: false, "Shift-Tab": false },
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
