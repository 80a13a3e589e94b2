// Signs the user in, and shows the page that the address names.

import { activityPage } from "./activity-page.js";
import { select, usePassword, useToken } from "./api.js";
import { checksPage } from "./checks-page.js";
import { connectPage } from "./connect-page.js";
import { addressParts, onMove, useDatabase } from "./place.js";
import { queryPage } from "./query-page.js";
import { tablePage } from "./table-page.js";
import { markCurrent, showTree } from "./tree.js";

const PAGES = new Map(
  Object.entries({ activity: activityPage, checks: checksPage, connect: connectPage, table: tablePage }),
);
const byId = (id) => document.getElementById(id);
let leaving = new AbortController();

byId("sign-out").onclick = () => location.replace(location.pathname);

byId("sign-in").onsubmit = async (submission) => {
  submission.preventDefault();
  const form = submission.target;
  const { user, password, database, token } = Object.fromEntries(new FormData(form));
  if (token.trim()) useToken(token.trim());
  else usePassword(user, password);
  form.querySelector("button").disabled = true;
  try {
    const [{ rows }] = await select(database, "SELECT SUSER_SNAME(), DB_NAME()");
    form.remove();
    enter(...rows[0]);
  } catch (error) {
    Object.assign(byId("sign-in-error"), { hidden: false, textContent: error.message });
    form.querySelector("button").disabled = false;
  }
};

function enter(login, database) {
  byId("login").textContent = login;
  byId("console").hidden = false;
  useDatabase(database);
  onMove(showPage);
  showPage();
  showTree();
}

/** A page's queries are cancelled when it is left. Those of the query window go on. */
function showPage() {
  leaving.abort();
  leaving = new AbortController();
  const [asked, ...names] = addressParts();
  const name = PAGES.has(asked) ? asked : "query";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  markCurrent();
  const page = (PAGES.get(name) ?? queryPage)({ names, signal: leaving.signal, refresh: showPage });
  document.querySelector("main").replaceChildren(page);
}
