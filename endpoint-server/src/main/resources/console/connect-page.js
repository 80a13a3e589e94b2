// Steps, files and connection strings for other tools. They name the host by which the browser came, and hold no password.

import { card, copyButton, el, heading } from "./dom.js";
import { sqlPort } from "./settings.js";
import { loginName } from "./sign-in.js";

const isPlain = (text) => /^[\w.@-]+$/.test(text);
const braced = (text) => (isPlain(text) ? text : `{${text.replaceAll("}", "}}")}}`);
const doubleQuoted = (text) => (isPlain(text) ? text : `"${text.replaceAll('"', '""')}"`);
const forShell = (text) => (isPlain(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const code = (text) => el("code", {}, text);
const file = (href, name) => el("a", { href, download: name }, name);

export function connectPage({ database }) {
  const [host, user] = [location.hostname, loginName()];
  const [withComma, withColon] = [`${host},${sqlPort}`, `${host}:${sqlPort}`];
  const certificate = () => file("console/lakeport.pem", "lakeport.pem");
  const trustOnWindows = () => [
    "Download ",
    certificate(),
    ", and as administrator run ",
    code("certutil -addstore Root lakeport.pem"),
    ".",
  ];
  const ownUrl = `jdbc:lakeport://${withColon}/${encodeURIComponent(database)}?serverCertificate=lakeport.pem`;
  const pbids = `console/api/lakehouses/${encodeURIComponent(database)}/connection.pbids`;

  const guides = {
    SSMS: [
      trustOnWindows(),
      ["Enter the server name ", code(withComma), ", and choose SQL Server Authentication."],
      ["Sign in as ", code(user), "."],
    ],
    "Power BI": [
      trustOnWindows(),
      [
        "Download and open ",
        file(pbids, `${database}.pbids`),
        " for DirectQuery, or ",
        file(`${pbids}?mode=Import`, `${database}-import.pbids`),
        " for Import.",
      ],
      ["Choose the Database tab, and sign in as ", code(user), "."],
    ],
    DBeaver: [
      ["Download ", certificate(), "."],
      [
        "Make a SQL Server connection to the host ",
        code(host),
        ", the port ",
        code(sqlPort),
        " and the database ",
        code(database),
        ".",
      ],
      [
        "Under Driver properties, set ",
        code("encrypt"),
        " to ",
        code("strict"),
        ", and ",
        code("serverCertificate"),
        " to that file's path.",
      ],
    ],
    "Other JDBC tools": [
      ["Download ", file("console/lakeport-jdbc.jar", "lakeport-jdbc.jar"), " and ", certificate(), "."],
      ["Add the jar as a driver, whose class is ", code("io.lakeport.jdbc.LakeportDriver"), "."],
      ["Use the first address below, with the whole path of the certificate."],
    ],
  };
  const strings = {
    "Lakeport's JDBC driver": ownUrl,
    "Microsoft's JDBC driver": `jdbc:sqlserver://${withColon};databaseName=${braced(database)};encrypt=strict;serverCertificate=lakeport.pem`,
    ODBC: `Driver={ODBC Driver 18 for SQL Server};Server=${withComma};Database=${braced(database)};Uid=${braced(user)};Pwd=PASSWORD;Encrypt=strict;ServerCertificate=lakeport.pem`,
    ".NET": `Server=${withComma};Database=${doubleQuoted(database)};User Id=${doubleQuoted(user)};Password=PASSWORD;Encrypt=true`,
    SQLAlchemy: `mssql+pymssql://${encodeURIComponent(user)}:PASSWORD@${withColon}/${encodeURIComponent(database)}`,
    sqlcmd: `sqlcmd -S ${withComma} -d ${forShell(database)} -U ${forShell(user)} -N true -J lakeport.pem -Q "SELECT DB_NAME()"`,
    "Command line": `lakeport query --server ${withColon} --database ${forShell(database)} --user ${forShell(user)} --server-certificate lakeport.pem "SELECT DB_NAME()"`,
  };
  const guide = ([title, steps]) => card(title, el("ol.steps", {}, ...steps.map((parts) => el("li", {}, ...parts))));
  const copyable = ([title, text]) =>
    el(
      "div.copyable",
      {},
      el("strong", {}, title),
      el("code", {}, ...text.split(/(?<=;)/).flatMap((part) => [part, el("wbr")])),
      copyButton("Copy", () => ({ "text/plain": text })),
    );
  return el(
    "div.page",
    {},
    heading("Connect", `To ${database}, from any tool that speaks to SQL Server`),
    el("div.guides", {}, ...Object.entries(guides).map(guide)),
    card(
      "Connection strings",
      el(
        "p.note",
        {},
        "Put ",
        certificate(),
        " in the folder where the program runs, and your password in place of PASSWORD. For .NET, add the certificate to those that the system trusts.",
      ),
      ...Object.entries(strings).map(copyable),
    ),
  );
}
