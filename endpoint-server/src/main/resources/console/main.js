// Shows the page that the address names.

import { activityPage } from "./activity-page.js";
import { select } from "./api.js";
import { checkPage } from "./check-page.js";
import { checksPage } from "./checks-page.js";
import { comparePage } from "./compare-page.js";
import { connectPage } from "./connect-page.js";
import { el, failure } from "./dom.js";
import { address, addressParts, offeredDatabase, onPick, useDatabase } from "./place.js";
import { queryPage } from "./query-page.js";
import { loginName, requireSignIn, signOut } from "./sign-in.js";
import { tablePage } from "./table-page.js";
import { markCurrent, showTree } from "./tree.js";

const PAGES = new Map(
  Object.entries({
    activity: activityPage,
    check: checkPage,
    checks: checksPage,
    compare: comparePage,
    connect: connectPage,
    table: tablePage,
  }),
);
const byId = (id) => document.getElementById(id);
const otherPage = el("div");
let leaving = new AbortController();
let queries;

byId("sign-out").onclick = signOut;
byId("show-tree").onclick = () => showDrawer(byId("show-tree").ariaExpanded !== "true");
// A link to the page that is shown changes no address.
addEventListener("click", ({ target }) => target.closest("a") && showDrawer(false));
byId("skip").onclick = () => document.querySelector("main").focus();

requireSignIn(async () => {
  byId("login").textContent = loginName();
  const main = document.querySelector("main");
  try {
    useDatabase((await select("", "SELECT DB_NAME()"))[0].rows[0][0]);
  } catch (error) {
    return main.replaceChildren(failure(error.message));
  }
  queries = queryPage();
  main.replaceChildren(queries.element, otherPage);
  addEventListener("hashchange", showPage);
  onPick(pickDatabase);
  showPage();
  showTree();
});

/** A page's queries are cancelled when it is left. Those of the query tabs go on. */
function showPage() {
  leaving.abort();
  leaving = new AbortController();
  const [name, named, ...names] = addressParts();
  const page = PAGES.get(name);
  queries.element.hidden = Boolean(page);
  if (page) {
    const place = { database: named || offeredDatabase(), names, signal: leaving.signal, refresh: showPage };
    useDatabase(place.database);
    if (!named) history.replaceState(null, "", address(name, place.database));
    otherPage.replaceChildren(page(place));
  } else {
    otherPage.replaceChildren();
    queries.show(named, names[0]);
  }
  const section = name === "check" ? "checks" : page ? name : "query";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  document.title = `${document.querySelector("main > :not([hidden]) h1")?.textContent ?? "Query"} · Lakeport`;
  markCurrent();
  showDrawer(false);
}

function pickDatabase(picked) {
  const [name] = addressParts();
  if (!PAGES.has(name)) queries.useDatabase(picked);
  else
    location.hash = name === "table" ? address("query", picked) : address(name === "check" ? "checks" : name, picked);
}

/** In a narrow window the tree is a drawer. */
function showDrawer(isOpen) {
  byId("show-tree").ariaExpanded = String(isOpen);
  byId("console").classList.toggle("with-drawer", isOpen);
}
