// The console's one way to the server. The sign-in is a cookie, which no script can read.

let whenSignedOut = () => {};

export function onSignedOut(listener) {
  whenSignedOut = listener;
}

/** The reply to a POST, if its status is good. */
export async function post(path, { body, headers, signal } = {}) {
  const response = await fetch(`console/api/${path}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
    signal,
  }).catch(explain("The server cannot be reached.", signal));
  if (response.ok) return response;
  if (response.status === 401 && !headers) whenSignedOut();
  const text = response.status === 413 ? "The text is longer than 1 MiB." : (await response.text()).trim();
  throw Object.assign(new Error(text), { status: response.status });
}

/** Yields the events of a query. Aborting the signal, or leaving the loop, cancels it. */
export async function* events(path, body, signal) {
  const response = await post(path, { body, signal });
  const cutOff = "The connection ended before the query did.";
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  try {
    for (;;) {
      const { value, done } = await reader.read().catch(explain(cutOff, signal));
      if (done) throw new Error(cutOff);
      const lines = value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line))) {
        if (event.type === "end") return void (await reader.read());
        yield event;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * The results of a short script, each as `{columns, rows}`. Its first error is thrown. What a page asks in the
 * background does not keep the sign-in alive.
 */
export async function select(database, sql, signal, inBackground = false) {
  const results = [];
  for await (const event of events(inBackground ? "query?background" : "query", { database, sql }, signal)) {
    if (event.type === "error") throw new Error(event.text);
    if (event.type === "columns") results.push({ columns: event.columns, rows: [] });
    if (event.type === "rows") results.at(-1).rows.push(...event.rows);
  }
  return results;
}

/** Runs a statement to its end, even if the page is left or reloaded. */
export function execute(database, sql) {
  return post("query?detached", { body: { database, sql } });
}

/** A result's rows, each by its columns' names. */
export function records({ columns, rows }) {
  return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column.name, row[i]])));
}

function explain(text, signal) {
  return (cause) => {
    throw new Error(signal?.aborted ? "The query was cancelled." : text, { cause });
  };
}
