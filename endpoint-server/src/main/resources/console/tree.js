// The tree of lakehouses, schemas, tables and views. A lakehouse is listed when it is opened or searched.

import { databases, forgetCatalog, objects } from "./catalog.js";
import { el, later, note } from "./dom.js";
import { address, database, offerDatabases } from "./place.js";

const tree = document.getElementById("tree");
const filter = document.getElementById("filter");
const noMatch = document.getElementById("no-match");

filter.oninput = () => {
  if (filter.value.trim()) tree.querySelectorAll(".database").forEach((branch) => (branch.open = true));
  applyFilter();
};
document.getElementById("reload-tree").onclick = showTree;

export function showTree() {
  forgetCatalog();
  tree.replaceChildren(later(branches()));
}

export function markCurrent() {
  for (const link of tree.querySelectorAll("a")) {
    link.ariaCurrent = `${location.hash}/`.startsWith(`${link.hash}/`) ? "page" : null;
  }
}

async function branches() {
  const names = await databases();
  offerDatabases(names);
  return names.length === 0 ? note("There is no lakehouse that you may enter.") : el("div", {}, ...names.map(branch));
}

/** One that has failed to load tries again when it is next opened. */
function branch(name) {
  const summary = el("summary", {}, name);
  const details = el("details.database", { open: name === database() || filter.value.trim() !== "" }, summary);
  details.ontoggle = () => {
    if (!details.open || details.querySelector(".schemas, [aria-busy]")) return;
    const loading = schemas(name).finally(() => setTimeout(() => (applyFilter(), markCurrent())));
    details.replaceChildren(summary, later(loading));
  };
  return details;
}

async function schemas(lakehouse) {
  const bySchema = new Map();
  for (const object of await objects(lakehouse)) {
    if (!bySchema.has(object.schema)) {
      bySchema.set(object.schema, el("details.schema", { open: true }, el("summary", {}, object.schema)));
    }
    const kind = object.error ? "broken" : object.type === "VIEW" ? "view" : "table";
    const href = address("table", lakehouse, object.schema, object.name);
    const link = el(`a.${kind}`, { href, title: object.error ?? kind }, object.name);
    link.dataset.name = `${lakehouse}.${object.schema}.${object.name}`.toLowerCase();
    bySchema.get(object.schema).append(link);
  }
  return el("div.schemas", {}, ...(bySchema.size === 0 ? [note("No tables that you may see.")] : bySchema.values()));
}

/** A text with a dot is matched with the whole name. */
function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  for (const link of tree.querySelectorAll("a")) {
    link.hidden = !(wanted.includes(".") ? link.dataset.name : link.textContent.toLowerCase()).includes(wanted);
  }
  for (const schema of tree.querySelectorAll(".schema")) schema.hidden = !schema.querySelector("a:not([hidden])");
  noMatch.hidden = !wanted || tree.querySelector("a:not([hidden]), [aria-busy]") !== null;
}
