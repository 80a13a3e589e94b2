// Names and values, made safe to stand in T-SQL.

export function quoted(...parts) {
  return parts.map((part) => `[${part.replaceAll("]", "]]")}]`).join(".");
}

export function literal(text) {
  return `N'${text.replaceAll("'", "''")}'`;
}

export function isNumeric(column) {
  return /^((tiny|small|big)?int|decimal|numeric|(small)?money|float|real)\b/.test(column.type);
}
