const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

export const formatNumber = (value: number) => whole.format(value);

export function count(value: number, one: string, many = `${one}s`): string {
  return `${whole.format(value)} ${value === 1 ? one : many}`;
}

export function shortRows(rows: number): string {
  return rows < 10_000 ? count(rows, "row") : `${compact.format(rows)} rows`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds) / 1000;
  if (seconds < 0.995) return `${seconds.toFixed(2)} s`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function when(iso: string): string {
  const moment = new Date(iso);
  const daysAgo = Math.round(
    (new Date().setHours(0, 0, 0, 0) - new Date(iso).setHours(0, 0, 0, 0)) / 86_400_000,
  );
  return `${["today", "yesterday"][daysAgo] ?? calendar.format(moment)}, ${clock.format(moment)}`;
}

export const who = (author: string | null) => author ?? "the command line";

/** Who made a change to the Flow. A scenario's run goes by the scenario, whoever started it. */
export const editor = ({ author, scenario }: { author: string | null; scenario: string | null }) =>
  scenario === null ? who(author) : `scenario ${scenario}`;

/** In powers of 1,000, as in `2.5 GB`. */
export function fileSize(bytes: number): string {
  const units = ["kB", "MB", "GB", "TB"];
  const power = Math.min(units.length, Math.floor(Math.log10(bytes || 1) / 3));
  if (!power) return count(bytes, "byte");
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${units[power - 1]}`;
}
