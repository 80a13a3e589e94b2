// Compares two tables or queries by a key, and saves the comparison as a check. It writes the call of sys.compare.

import { records, select } from "./api.js";
import { databases, objects } from "./catalog.js";
import { action, card, el, failure, heading, labelled, later, note } from "./dom.js";
import { address } from "./place.js";
import { pageResults } from "./run.js";
import { scheduleFields } from "./schedule-fields.js";
import { literal, quoted } from "./sql.js";

export function comparePage(place) {
  return el("div.page", {}, heading("Compare", "Two tables or queries, row by row"), later(content(place)));
}

/** For a result of sys.compare: marks each row's status, and the values that differ. */
export function markDifferences({ columns }) {
  const [status, differs] = ["status", "differs_in"].map((wanted) => columns.findIndex(({ name }) => name === wanted));
  const compared = columns.map(({ name }) => /^(.*)_(?:left|right|difference)$/s.exec(name)?.[1]);
  return (row, i) => {
    if (status < 0 || differs < 0) return "";
    if (i === status) return row[i] === "different" ? "differs" : "unmatched";
    return compared[i] && `, ${row[differs]}, `.includes(`, ${compared[i]}, `) ? "differs" : "";
  };
}

/** The address fills the form, but nothing runs before a click. */
async function content({ database, names, signal }) {
  const [leftText = "", rightText = "", tolerance = "", ignoresCase = "", ...keyNames] = names;
  const tables = await allTables();
  const keys = el("fieldset");
  const output = el("div.stack");
  let [shared, showing] = [[], new AbortController()];
  const chosenKeys = () => [...keys.querySelectorAll(":checked")].map((box) => box.value);

  const describe = async (checked = chosenKeys()) => {
    const legend = el("legend", {}, "Key: the columns by which rows are matched");
    const asked = JSON.stringify([left.sql(), right.sql()]);
    let common = [];
    const content = await (async () => {
      if (!left.sql() || !right.sql()) return [el("span.muted", {}, "Choose both sides first.")];
      const [ours, theirs] = await Promise.all([left, right].map((one) => columnsOf(database, one.sql(), signal)));
      const areTables = left.table() && right.table();
      const inBoth = (name) =>
        [ours, theirs].every((list) => list.some((one) => one.toLowerCase() === name.toLowerCase()));
      const leftOut = areTables ? [...ours, ...theirs].filter((name) => !inBoth(name)) : [];
      common = areTables ? ours.filter(inBoth) : [];
      const box = (value) =>
        el("label", {}, el("input", { type: "checkbox", value, checked: checked.includes(value) }), value);
      const warning =
        leftOut.length > 0 ? [note(`Not compared, as only one table has them: ${leftOut.join(", ")}`)] : [];
      return [...(areTables ? common : ours).map(box), ...warning];
    })().catch((error) => [failure(error.message)]);
    if (asked !== JSON.stringify([left.sql(), right.sql()])) return;
    shared = common;
    keys.replaceChildren(legend, ...content);
  };
  const left = side("Left", leftText, tables, () => (describing = describe()));
  const right = side("Right", rightText, tables, () => (describing = describe()));
  let describing = describe(keyNames);
  await describing;

  const within = el("input", { type: "number", name: "tolerance", min: 0, step: "any", value: tolerance });
  const anyCase = el("input", { type: "checkbox", checked: ignoresCase === "1" });
  // What was found, and the check that would be saved, belong to the form as it was.
  const oninput = () => {
    showing.abort();
    output.replaceChildren();
    const parts = [left.text(), right.text(), within.value, Number(anyCase.checked), ...chosenKeys()];
    history.replaceState(null, "", address("compare", database, ...parts));
  };
  const onsubmit = async (submission) => {
    submission.preventDefault();
    // The columns of an earlier choice of tables would leave some out of the comparison.
    await describing;
    if (!left.sql() || !right.sql() || chosenKeys().length === 0) {
      return output.replaceChildren(failure("Choose both sides, and at least one column as the key."));
    }
    const texts = [left, right].map((one) => literal(one.sql(shared)));
    const key = literal(
      chosenKeys()
        .map((name) => quoted(name))
        .join(", "),
    );
    const options = `${within.value ? Number(within.value) : "NULL"}, NULL, ${anyCase.checked ? "'ignore case'" : "NULL"}`;
    const sql = `SELECT * FROM sys.compare(\n  ${texts.join(",\n  ")},\n  ${key}, ${options})`;
    showing.abort();
    showing = new AbortController();
    const ending = AbortSignal.any([signal, showing.signal]);
    output.replaceChildren(
      pageResults(database, sql, ending, { mark: markDifferences, empty: "The two sides match." }),
      card("Save as a check", later(saveForm(database, sql, ending))),
    );
    output.scrollIntoView({ block: "nearest" });
  };
  const form = el(
    "form.form",
    { onsubmit, oninput },
    el("div.sides", {}, left.element, right.element),
    keys,
    el("div.toolbar", {}, labelled("Numbers may differ by", within), el("label", {}, anyCase, "Ignore letter case")),
    el("div", {}, el("button.primary", {}, "Compare")),
  );
  return el("div.stack", {}, el("section.card", {}, form), output);
}

/** A table's name in full, as SQL, with its name for people. */
async function allTables() {
  const lists = (await databases()).map(async (database) =>
    (await objects(database).catch(() => [])).map(({ schema, name }) => [
      quoted(database, schema, name),
      `${database}.${schema}.${name}`,
    ]),
  );
  return new Map((await Promise.all(lists)).flat());
}

/** @param text one of the tables, or a query */
function side(title, text, tables, onchange) {
  const query = el("textarea", {
    ariaLabel: `${title} query`,
    rows: 4,
    spellcheck: false,
    placeholder: "SELECT …",
    onchange,
  });
  const options = [...tables].map(([sql, name]) => new Option(name, sql));
  const picker = el("select", { name: title.toLowerCase() }, new Option("A query", ""), ...options);
  if (tables.has(text)) picker.value = text;
  else query.value = text;
  query.hidden = picker.value !== "";
  picker.onchange = () => {
    query.hidden = picker.value !== "";
    onchange();
  };
  return {
    element: el("div.field", {}, labelled(`${title}: a table or a query`, picker), query),
    table: () => picker.value,
    text: () => picker.value || query.value,
    sql: (columns = []) =>
      picker.value
        ? `SELECT ${columns.map((name) => quoted(name)).join(", ") || "*"} FROM ${picker.value}`
        : query.value.trim(),
  };
}

async function columnsOf(database, sql, signal) {
  const [result] = await select(database, `EXEC sys.sp_describe_first_result_set ${literal(sql)}`, signal);
  return records(result).map(({ name }, i) => name ?? String(i + 1));
}

async function saveForm(database, sql, signal) {
  const usual = { schedule: "@daily", time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  const { fields, asArguments } = await scheduleFields(database, usual, signal);
  const name = el("input", { name: "check", required: true, maxLength: 128 });
  const outcome = el("div");
  const onsubmit = action(outcome, async () => {
    await select(
      database,
      `EXEC sys.sp_add_check @name = ${literal(name.value)}, @query = ${literal(sql)}, ${asArguments()}`,
    );
    location.hash = address("check", database, name.value);
  });
  const asQuery = el("a.button", { href: address("query", database, sql) }, "Open as SQL");
  return el(
    "form.form",
    { onsubmit },
    labelled("Name", name),
    ...fields,
    el("div.toolbar", {}, el("button.primary", {}, "Save the check"), asQuery),
    outcome,
  );
}
