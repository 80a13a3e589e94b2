// The databases, tables and columns that the user may see. Each list is fetched once, until the tree is reloaded.

import { records, select } from "./api.js";

const DATABASES = `
  SELECT name FROM sys.databases WHERE HAS_DBACCESS(name) = 1 AND name NOT IN ('master', 'tempdb') ORDER BY name`;

const OBJECTS = `
  SELECT t.TABLE_SCHEMA AS [schema], t.TABLE_NAME AS name, t.TABLE_TYPE AS type, l.error
  FROM INFORMATION_SCHEMA.TABLES t
  LEFT JOIN sys.lakehouse_tables l ON l.schema_name = t.TABLE_SCHEMA AND l.table_name = t.TABLE_NAME
  ORDER BY 1, 2`;

const lists = new Map();

export async function databases() {
  return (await list("", DATABASES)).map(({ name }) => name);
}

export function objects(database) {
  return list(database, OBJECTS);
}

/** @param condition on INFORMATION_SCHEMA.COLUMNS */
export async function columnNames(database, condition) {
  const sql = `SELECT COLUMN_NAME AS name FROM INFORMATION_SCHEMA.COLUMNS WHERE ${condition} ORDER BY ORDINAL_POSITION`;
  return (await list(database, sql)).map(({ name }) => name);
}

export function forgetCatalog() {
  lists.clear();
}

function list(database, sql) {
  const key = JSON.stringify([database, sql]);
  if (!lists.has(key)) {
    const loading = select(database, sql).then(([result]) => records(result));
    loading.catch(() => lists.delete(key));
    lists.set(key, loading);
  }
  return lists.get(key);
}
