// What the editor offers at the cursor: schemas, tables, the columns of the tables in the text, functions and keywords.

import { columnNames, objects } from "./catalog.js";
import { functions } from "./settings.js";
import { literal, quoted } from "./sql.js";

const MOST_OFFERS = 100;
const MOST_TABLES = 20;
const PART = String.raw`(?:\[(?:[^\]]|\]\])*\]|[\p{L}_][\p{L}\p{N}_]*)`;
const SOURCE = new RegExp(
  String.raw`\b(?:from|join|apply)\s+(?:(${PART})\.)?(${PART})(?=(?:\s+(?:as\s+)?(${PART}))?)`,
  "giu",
);
const TYPED = new RegExp(String.raw`(?:(${PART})\.)?([\p{L}\p{N}_]*)$`, "u");

const bare = (part = "") => part.replace(/^\[(.*)\]$/s, (_, name) => name.replaceAll("]]", "]")).toLowerCase();

export async function completions(editor, database, keywords) {
  const to = editor.getCursor();
  const before = editor.getLine(to.line).slice(Math.max(0, to.ch - 300), to.ch);
  const [, qualifier, start] = TYPED.exec(before);
  if (/string|comment|number/.test(editor.getTokenTypeAt(to) ?? "")) return null;

  const tables = await objects(database).catch(() => []);
  const sources = [...editor.getValue().matchAll(SOURCE)].slice(0, MOST_TABLES).flatMap(([, schema, name, alias]) => {
    const table = tables.find((one) => bare(one.name) === bare(name) && (!schema || bare(one.schema) === bare(schema)));
    return table && (!qualifier || [bare(alias), bare(name)].includes(bare(qualifier))) ? [table] : [];
  });
  const columns = await Promise.all(
    sources.map(({ schema, name }) =>
      columnNames(database, `TABLE_SCHEMA = ${literal(schema)} AND TABLE_NAME = ${literal(name)}`).catch(() => []),
    ),
  );

  const written = (name) =>
    /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !keywords.includes(bare(name)) ? name : quoted(name);
  const offer = (kind, name, text = written(name)) => ({ name, text, className: `offer-${kind}` });
  const others = qualifier
    ? tables.filter(({ schema }) => bare(schema) === bare(qualifier)).map(({ name }) => offer("table", name))
    : [
        ...tables.map(({ schema, name }) => offer("table", name, `${written(schema)}.${written(name)}`)),
        ...tables.map(({ schema }) => offer("schema", schema)),
        ...functions.map((name) => offer("function", name, name)),
        ...keywords.map((word) => offer("keyword", word, word.toUpperCase())),
      ];
  const fitting = [...columns.flat().map((name) => offer("column", name)), ...others].filter(({ name }) =>
    name.toLowerCase().startsWith(start.toLowerCase()),
  );
  const list = [...new Map(fitting.reverse().map((one) => [one.text, one])).values()].reverse().slice(0, MOST_OFFERS);
  return { list, from: CodeMirror.Pos(to.line, to.ch - start.length), to };
}
