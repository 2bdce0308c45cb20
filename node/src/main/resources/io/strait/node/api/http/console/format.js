export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function count(number) {
  return number == null ? UNKNOWN : whole.format(number);
}

export function rate(perSecond) {
  if (perSecond == null) return UNKNOWN;
  if (perSecond > 0 && perSecond < 10) return `${perSecond.toFixed(1)}/s`;
  return `${(perSecond < 100_000 ? whole : rough).format(perSecond)}/s`;
}

export function duration(millis) {
  if (millis == null) return UNKNOWN;
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 60_000) return `${(millis / 1000).toFixed(1)} s`;
  const seconds = Math.floor(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

export function bytes(size) {
  if (size == null) return UNKNOWN;
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, size)) / 10));
  return `${(size / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

/** In the browser's time zone. */
export function clock(millis) {
  return new Date(millis).toLocaleTimeString("en-GB");
}

export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of the API's names, such as REPLICAT, as a word. */
export function word(name) {
  return capital(name.toLowerCase().replaceAll("_", " "));
}

export function utc(iso) {
  return iso.replace("T", " ").replace(/(\.\d+)?Z$/, "");
}
