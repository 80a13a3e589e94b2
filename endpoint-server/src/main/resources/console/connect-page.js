// Connection strings to copy. They name the host by which the browser came, and never hold a password.

import { el, heading, note } from "./dom.js";
import { database } from "./place.js";
import { sqlPort } from "./settings.js";

const isPlain = (text) => /^[\w.@-]+$/.test(text);
const braced = (text) => (isPlain(text) ? text : `{${text.replaceAll("}", "}}")}}`);
const doubleQuoted = (text) => (isPlain(text) ? text : `"${text.replaceAll('"', '""')}"`);
const forShell = (text) => (isPlain(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function connectPage() {
  const [host, name, user] = [location.hostname, database(), document.getElementById("login").textContent];
  const [withComma, withColon] = [`${host},${sqlPort}`, `${host}:${sqlPort}`];
  const strings = {
    "SSMS, VS Code, Power BI": withComma,
    "Lakeport's JDBC driver": `jdbc:lakeport://${withColon}/${encodeURIComponent(name)}`,
    "Microsoft's JDBC driver": `jdbc:sqlserver://${withColon};databaseName=${braced(name)};encrypt=true`,
    ".NET": `Server=${withComma};Database=${doubleQuoted(name)};User Id=${doubleQuoted(user)};Password=PASSWORD;Encrypt=true`,
    ODBC: `Driver={ODBC Driver 18 for SQL Server};Server=${withComma};Database=${braced(name)};Uid=${braced(user)};Pwd=PASSWORD`,
    SQLAlchemy: `mssql+pymssql://${encodeURIComponent(user)}:PASSWORD@${withColon}/${encodeURIComponent(name)}`,
    sqlcmd: `sqlcmd -S ${withComma} -d ${forShell(name)} -U ${forShell(user)}`,
    "Command line": `lakeport query --server ${withColon} --database ${forShell(name)} --user ${forShell(user)} "SELECT 1"`,
  };
  return el(
    "div.page",
    {},
    heading("Connect", `To ${name}, from any tool that speaks to SQL Server`),
    el("section.card", {}, ...Object.entries(strings).map(copyable)),
    note("A client has to trust the server's certificate, which the command 'lakeport certificate' prints."),
  );
}

function copyable([title, text]) {
  const code = el("code", {}, text);
  const onclick = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      target.textContent = "Press Ctrl+C";
    }
    setTimeout(() => (target.textContent = "Copy"), 2000);
  };
  return el("div.copyable", {}, el("strong", {}, title), code, el("button", { onclick }, "Copy"));
}
