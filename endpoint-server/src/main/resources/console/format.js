// Counts, sizes and times for people. Values in a result are never formatted.

export function count(number, noun) {
  const digits = BigInt(number).toLocaleString("en");
  return noun ? `${digits} ${noun}${digits === "1" ? "" : "s"}` : digits;
}

export function size(bytes) {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(1, bytes)) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

export function duration(millis) {
  return millis < 1000 ? `${Math.round(millis)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

export function toSeconds(time) {
  return time.slice(0, "0000-00-00 00:00:00".length);
}
