// The console's one way to the server. The credentials live in this module's memory, and end with the page.

let authorization = "";

export function usePassword(user, password) {
  authorization = "Basic " + btoa(String.fromCharCode(...new TextEncoder().encode(`${user}:${password}`)));
}

export function useToken(token) {
  authorization = `Bearer ${token}`;
}

/** Yields the events of `POST /v1/query`. Aborting the signal, or leaving the loop, cancels the query. */
export async function* events(request, signal) {
  const response = await fetch("v1/query", {
    method: "POST",
    credentials: "omit",
    headers: { Authorization: authorization, "Content-Type": "application/json" },
    body: JSON.stringify({ application: "Lakeport console", ...request }),
    signal,
  }).catch(explain("The server cannot be reached.", signal));
  if (!response.ok) {
    throw new Error(response.status === 413 ? "The text is longer than 1 MiB." : (await response.text()).trim());
  }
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

/** The results of a short script, each as `{columns, rows}`. Its first error is thrown. */
export async function select(database, sql, signal) {
  const results = [];
  for await (const event of events({ database, sql }, signal)) {
    if (event.type === "error") throw new Error(event.text);
    if (event.type === "columns") results.push({ columns: event.columns, rows: [] });
    if (event.type === "rows") results.at(-1).rows.push(...event.rows);
  }
  return results;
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
