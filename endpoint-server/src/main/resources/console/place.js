// Where the user is. An address has the page, then its database, then whatever the page shows.

const picker = document.getElementById("database");
let offered = [];

export function database() {
  return picker.value;
}

/** For a page whose address names none. One that a link named and that is not offered does not follow the user. */
export function offeredDatabase() {
  return offered.includes(database()) ? database() : (offered[0] ?? database());
}

/** One that is not offered, as a link may name, is listed only while it is the current one. */
export function useDatabase(name) {
  const names = [...new Set([...offered, name])];
  if (names.join("\n") !== [...picker.options].map(({ value }) => value).join("\n")) {
    picker.replaceChildren(...names.map((one) => new Option(one, one)));
  }
  picker.value = name;
}

export function offerDatabases(names) {
  offered = names;
  useDatabase(database());
}

export function onPick(listener) {
  picker.onchange = () => listener(picker.value);
}

export function address(...parts) {
  return "#" + parts.map(encodeURIComponent).join("/");
}

export function addressParts() {
  try {
    return location.hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}
