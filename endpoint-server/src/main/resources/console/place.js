// Where the user is: the page, which the address names, and the current database.

const picker = document.getElementById("database");

export function database() {
  return picker.value;
}

export function useDatabase(name) {
  if (![...picker.options].some((option) => option.value === name)) picker.add(new Option(name, name));
  picker.value = name;
}

export function offerDatabases(names) {
  const current = database();
  picker.replaceChildren(...names.map((name) => new Option(name, name)));
  useDatabase(current);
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

export function onMove(show) {
  addEventListener("hashchange", show);
  picker.onchange = () => {
    if (addressParts()[0] === "table") location.hash = "query";
    else show();
  };
}
