// The tree of lakehouses, schemas, tables and views. A lakehouse is listed when it is opened.

import { records, select } from "./api.js";
import { el, later, note } from "./dom.js";
import { address, database, offerDatabases } from "./place.js";

const DATABASES = `
  SELECT name FROM sys.databases WHERE HAS_DBACCESS(name) = 1 AND name NOT IN ('master', 'tempdb') ORDER BY name`;
const OBJECTS = `
  SELECT t.TABLE_SCHEMA AS [schema], t.TABLE_NAME AS name, t.TABLE_TYPE AS type, l.error
  FROM INFORMATION_SCHEMA.TABLES t
  LEFT JOIN sys.lakehouse_tables l ON l.schema_name = t.TABLE_SCHEMA AND l.table_name = t.TABLE_NAME
  ORDER BY 1, 2`;
const tree = document.getElementById("tree");
const filter = document.getElementById("filter");

filter.oninput = applyFilter;
document.getElementById("reload-tree").onclick = showTree;

export function showTree() {
  tree.replaceChildren(later(databases()));
}

export function markCurrent() {
  for (const link of tree.querySelectorAll("a")) link.ariaCurrent = link.hash === location.hash ? "page" : null;
}

async function databases() {
  const names = (await select(database(), DATABASES))[0].rows.flat();
  offerDatabases(names);
  return names.length === 0 ? note("There is no lakehouse that you may enter.") : el("div", {}, ...names.map(branch));
}

function branch(name) {
  const details = el("details.database", { open: name === database() }, el("summary", {}, name));
  const list = () => {
    details.append(later(schemas(name).finally(() => setTimeout(() => (applyFilter(), markCurrent())))));
  };
  details.addEventListener("toggle", list, { once: true });
  return details;
}

async function schemas(lakehouse) {
  const bySchema = new Map();
  for (const object of records((await select(lakehouse, OBJECTS))[0])) {
    if (!bySchema.has(object.schema)) {
      bySchema.set(object.schema, el("details.schema", { open: true }, el("summary", {}, object.schema)));
    }
    const kind = object.error ? "broken" : object.type === "VIEW" ? "view" : "table";
    const href = address("table", lakehouse, object.schema, object.name);
    bySchema.get(object.schema).append(el(`a.${kind}`, { href, title: object.error ?? kind }, object.name));
  }
  return bySchema.size === 0 ? note("No tables that you may see.") : el("div", {}, ...bySchema.values());
}

function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  for (const link of tree.querySelectorAll("a")) link.hidden = !link.textContent.toLowerCase().includes(wanted);
  for (const schema of tree.querySelectorAll(".schema")) schema.hidden = !schema.querySelector("a:not([hidden])");
}
