// Charts, drawn by Chart.js.

import { el, note } from "./dom.js";
import { count } from "./format.js";
import { isNumeric } from "./sql.js";

const MOST_POINTS = 500;

/** One series of values. */
export function chart(type, labels, values, name) {
  forgetRemovedCharts();
  const canvas = el("canvas", { role: "img", ariaLabel: `Chart of ${name}` });
  const frame = el("div.chart", {}, canvas);
  const color = (variable) => getComputedStyle(document.body).getPropertyValue(variable);
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const ticks = { color: color("--muted") };
  const series = { label: name, data: values, backgroundColor: color("--accent"), borderColor: color("--accent") };
  new Chart(canvas, {
    type,
    data: { labels, datasets: [{ ...series, borderRadius: 3, maxBarThickness: 64, pointRadius: 2 }] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend: { display: false } },
      scales: {
        x: { ticks, grid: { display: false } },
        y: {
          ticks: { ...ticks, precision: values.every(Number.isInteger) ? 0 : undefined },
          grid: { color: color("--line") },
          title: { ...ticks, display: true, text: name },
        },
      },
    },
  });
  return frame;
}

/** A chart of one column of a result by another, which the user can choose. */
export function resultChart({ columns, rows }) {
  const all = columns.map((column, i) => [column.name || `Column ${i + 1}`, i]);
  const numeric = all.filter(([, i]) => isNumeric(columns[i]));
  if (numeric.length === 0) return note("A chart needs a column of numbers.");
  const place = el("div");
  const points = rows.slice(0, MOST_POINTS);
  const draw = () => {
    const labels = points.map((row) => (row[x.value] ?? "NULL").slice(0, 40));
    const values = points.map((row) => (row[y.value] === null ? null : Number(row[y.value])));
    place.replaceChildren(chart(kind.value, labels, values, y.selectedOptions[0].text));
  };
  const choice = (ariaLabel, options) =>
    el("select", { ariaLabel, onchange: draw }, ...options.map(([text, value]) => new Option(text, value)));
  const kind = choice("Kind of chart", Object.entries({ Bars: "bar", Line: "line" }));
  const x = choice("Labels", all);
  const y = choice("Values", numeric);
  y.selectedIndex = numeric.length - 1;
  if (/^(date|smalldate)/.test(columns[0].type)) kind.value = "line";
  draw();
  const cut = rows.length > MOST_POINTS && el("span.muted", {}, `Only the first ${count(MOST_POINTS, "row")}`);
  return el("div", {}, el("div.toolbar.padded", {}, kind, "of", y, "by", x, cut), place);
}

/** Chart.js holds on to each chart until it is destroyed. */
function forgetRemovedCharts() {
  Object.values(Chart.instances)
    .filter((old) => !old.canvas.isConnected)
    .forEach((old) => old.destroy());
}
