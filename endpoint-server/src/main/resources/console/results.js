// Shows what a run produced: its messages, and each result as a grid or a chart.

import { resultChart } from "./charts.js";
import { el, failure, note, tabs } from "./dom.js";
import { count } from "./format.js";
import { grid } from "./grid.js";

export function resultsView({ results, messages }, save) {
  const lines = messages.map(({ isError, text }) => (isError ? failure(text) : el("p", {}, text)));
  const cards = results.map((result, index) => resultCard(result, () => save(result, index)));
  if (lines.length > 0) return [el("section.card.messages", {}, ...lines), ...cards];
  return cards.length > 0 ? cards : [note("The statements have run, and gave no rows.")];
}

/** A result that an error or a cancel cut short is marked, and cannot be downloaded as if it were whole. */
function resultCard(result, onclick) {
  const [bar, panel] = tabs({ Grid: () => grid(result), Chart: () => resultChart(result) });
  const rows = count(result.rows.length, "row");
  return el(
    "section.card.result",
    {},
    el(
      "div.result-bar",
      {},
      bar,
      result.isWhole ? el("span.muted", {}, rows) : el("span.warning", {}, `Incomplete: the first ${rows}`),
      result.isWhole ? el("button", { onclick }, "Download CSV") : null,
      result.isCut ? el("button", { onclick }, "Run again for a CSV of all rows") : null,
    ),
    panel,
  );
}
