// One result: a grid or a chart, and its downloads.

import { resultChart } from "./charts.js";
import { el, tabs } from "./dom.js";
import { count } from "./format.js";
import { grid, hasFormulas } from "./grid.js";

const FORMATS = { CSV: "csv", Excel: "xlsx", Parquet: "parquet" };

/**
 * A result without a `rowCount` was cut short by an error or a cancel. It is marked, and cannot be downloaded. The
 * card's `offerDownloads` is called when the run has ended, with a path if the server has kept the result.
 */
export function resultCard(result, asPlan, { signal, mark, chartChoices = new Map(), empty }) {
  const { rows, rowCount } = result;
  const downloads = el("span.toolbar");
  const warning = el("p.note.warning", { hidden: true, role: "status" });
  const link = (path, query, [title, format]) => {
    const onclick = () => {
      warning.hidden = !(format === "csv" && hasFormulas(result));
      warning.textContent =
        "In the CSV file, text that starts with =, +, - or @ has an apostrophe before it, so that no spreadsheet runs it. Excel and Parquet files keep such text as it is.";
    };
    return el(
      "a.button",
      { href: `${path}?${new URLSearchParams({ ...query, format })}`, download: "", onclick },
      title,
    );
  };
  const offerDownloads = (path, query) => {
    if (path)
      downloads.append(
        el("span.muted", {}, "Download"),
        ...Object.entries(FORMATS).map((one) => link(path, query, one)),
      );
    else if (rowCount !== undefined)
      downloads.append(el("span.warning", {}, "The server had no room to keep it for download."));
  };
  return Object.assign(content(), { offerDownloads });

  function content() {
    if (asPlan) return el("section.card", {}, el("h2", {}, "Plan"), el("pre.plan", { tabIndex: 0 }, rows.join("\n")));
    if (empty && rowCount === 0) return el("section.card", {}, el("p.note", {}, empty));
    const [bar, panel] = tabs({
      Grid: () => grid(result, signal, mark?.(result)),
      Chart: () => resultChart(result, signal, chartChoices),
    });
    return el(
      "section.card.result",
      {},
      el("div.result-bar", {}, bar, extent(rows.length, rowCount), downloads),
      warning,
      panel,
    );
  }
}

function extent(shown, all) {
  if (all === undefined) return el("span.extent.warning", {}, `Incomplete: the first ${count(shown, "row")}`);
  if (shown < all) return el("span.extent.warning", {}, `The first ${count(shown)} of ${count(all, "row")}`);
  return el("span.extent.muted", {}, count(all, "row"));
}
