// Charts, drawn by Chart.js.

import { el, note } from "./dom.js";
import { isNumeric } from "./sql.js";

/** More points than this are drawn as a line, by the lowest and the highest at each pixel. */
const MOST_SEPARATE = 1000;

const color = (variable) => () => getComputedStyle(document.body).getPropertyValue(variable);

matchMedia("(prefers-color-scheme: dark)").onchange = () =>
  Object.values(Chart.instances).forEach((shown) => shown.update());

/**
 * One series of values. The signal ends the chart, which Chart.js would otherwise keep. Even the smallest bar can be
 * seen, but a zero has one only if `tones` gives it a colour that tells something.
 */
export function chart(type, labels, values, name, signal, tones) {
  const canvas = el("canvas", { role: "img", ariaLabel: `Chart of ${name}` });
  const frame = el("div.chart", {}, canvas);
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const isDense = values.length > MOST_SEPARATE;
  const ticks = { color: color("--muted") };
  const tone = ({ dataIndex }) => {
    if (tones) return color(tones(dataIndex))();
    return type === "bar" && values[dataIndex] === 0 ? "transparent" : color("--accent")();
  };
  const series = {
    label: name,
    data: isDense ? values.map((y, x) => ({ x, y })) : values,
    backgroundColor: tone,
    borderColor: tone,
    borderWidth: type === "line" || isDense ? 1.5 : 0,
    borderRadius: 3,
    maxBarThickness: 64,
    minBarLength: 2,
    pointRadius: values.length > 100 ? 0 : 2,
  };
  const denseAxis = {
    type: "linear",
    max: values.length - 1,
    ticks: { ...ticks, includeBounds: false, callback: (x) => labels[x] },
  };
  const drawn = new Chart(canvas, {
    type: isDense ? "line" : type,
    data: { labels: isDense ? [] : labels, datasets: [series] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      parsing: isDense ? false : undefined,
      interaction: { mode: "nearest", axis: "x", intersect: false },
      plugins: {
        legend: { display: false },
        decimation: { enabled: true, algorithm: "min-max" },
        tooltip: { callbacks: { title: ([point]) => labels[point.parsed.x] } },
      },
      scales: {
        x: { ticks, grid: { display: false }, ...(isDense && denseAxis) },
        y: {
          ticks: { ...ticks, precision: values.every(Number.isInteger) ? 0 : undefined },
          grid: { color: color("--line") },
          title: { ...ticks, display: true, text: name },
        },
      },
    },
  });
  signal.addEventListener("abort", () => drawn.destroy());
  return frame;
}

/** A chart of one column of a result by another. `chosen` keeps the user's choice for the next result like it. */
export function resultChart({ columns, rows }, signal, chosen) {
  const all = columns.map((column, i) => [column.name || `Column ${i + 1}`, i]);
  const numeric = all.filter(([, i]) => isNumeric(columns[i]));
  if (numeric.length === 0) return note("A chart needs a column of numbers.");

  const place = el("div");
  const shape = JSON.stringify(columns);
  let drawing = new AbortController();
  const draw = () => {
    drawing.abort();
    drawing = new AbortController();
    const by = columns[x.value];
    const label = (row, i) => (by ? (row[x.value] ?? "NULL").slice(0, 40) : String(i + 1));
    const points = by && isMoment(by) ? rows.toSorted((one, other) => (label(one) < label(other) ? -1 : 1)) : rows;
    const values = points.map((row) => (row[y.value] === null ? null : Number(row[y.value])));
    const ending = AbortSignal.any([signal, drawing.signal]);
    place.replaceChildren(chart(kind.value, points.map(label), values, y.selectedOptions[0].text, ending));
  };
  const onchange = () => {
    chosen.set(shape, [kind.value, x.value, y.value]);
    draw();
  };
  const choice = (ariaLabel, options) =>
    el("select", { ariaLabel, onchange }, ...options.map(([text, value]) => new Option(text, value)));
  const kind = choice("Kind of chart", Object.entries({ Bars: "bar", Line: "line" }));
  const x = choice("Labels", [...all, ["Row number", -1]]);
  const y = choice("Values", numeric);
  [kind.value, x.value, y.value] = chosen.get(shape) ?? defaults(columns);
  draw();
  return el("div", {}, el("div.toolbar.padded", {}, kind, "of", y, "by", x), place);
}

/** The labels are a date, else a text, else a whole number such as a year. The values are the last other number. */
function defaults(columns) {
  const numbers = [...columns.keys()].filter((i) => isNumeric(columns[i]));
  const isKey = ({ name }) => /(id|key|year|month|week|day)$/i.test(name);
  const by = [
    columns.findIndex(isMoment),
    columns.findIndex((column) => !isNumeric(column)),
    numbers.length > 1 ? columns.findIndex(isKey) : -1,
    numbers.length > 1 ? columns.findIndex(({ type }) => /int/.test(type)) : -1,
  ].find((i) => i >= 0);
  const others = numbers.filter((i) => i !== by);
  const of = others.findLast((i) => !isKey(columns[i])) ?? others.at(-1);
  return [by !== undefined && isMoment(columns[by]) ? "line" : "bar", by ?? -1, of];
}

function isMoment({ type }) {
  return /^(date|smalldate)/.test(type);
}
