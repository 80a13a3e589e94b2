// The fields of a form that say when a check runs, and whom it tells.

import { records, select } from "./api.js";
import { el, labelled } from "./dom.js";
import { literal } from "./sql.js";

const SCHEDULES = ["on change", "@hourly", "@daily", "30 6 * * mon-fri"];

/** Gives the `fields`, and `asArguments`, which writes their values for `sp_add_check` or `sp_alter_check`. */
export async function scheduleFields(database, { schedule, time_zone, notify }, signal) {
  const [result] = await select(database, "SELECT name, kind FROM sys.alert_destinations ORDER BY name", signal);
  const told = (notify ?? "").split(",").map((name) => name.trim());
  const boxes = records(result).map(({ name, kind }) => [
    el("input", { type: "checkbox", value: name, checked: told.includes(name) }),
    `${name} (${kind})`,
  ]);
  const when = el("input", { name: "schedule", value: schedule, required: true });
  when.setAttribute("list", "schedules");
  const zone = el("input", { name: "zone", value: time_zone, required: true });
  const destinations = el(
    "fieldset",
    {},
    el("legend", {}, "Send an alert when it fails or recovers"),
    ...boxes.map((parts) => el("label", {}, ...parts)),
    boxes.length === 0 &&
      el(
        "span.muted",
        {},
        "There is nowhere to send one. An administrator adds destinations under 'alerts' in the configuration.",
      ),
  );
  const chosen = () => boxes.flatMap(([box]) => (box.checked ? [box.value] : [])).join(",");
  return {
    fields: [
      labelled("Schedule, as cron or 'on change'", when),
      el("datalist", { id: "schedules" }, ...SCHEDULES.map((text) => new Option(text))),
      labelled("Time zone", zone),
      destinations,
    ],
    asArguments: () =>
      `@schedule = ${literal(when.value)}, @time_zone = ${literal(zone.value)}, @notify = ${literal(chosen())}`,
  };
}
