/** Periods of wall-clock time, as ordinals. Dates stand in UTC, where no clock is ever changed. */
import type { Schemas } from "../api/types";

export type Dimension = Schemas["Dimension"];
export type Period = NonNullable<Dimension["period"]>;

/** The first and the last ordinal. */
export type Span = [number, number];

const HOUR = 3_600_000;
const LENGTHS = { year: 4, month: 7, day: 10, hour: 13 };

function utc(year: number, month = 0, day = 1, hour = 0): Date {
  // `Date.UTC` would take the year 50 for 1950.
  const date = new Date(0);
  date.setUTCFullYear(year, month, day);
  date.setUTCHours(hour);
  return date;
}

export function startOf(period: Period, ordinal: number): Date {
  if (period === "year") return utc(ordinal);
  if (period === "month") return utc(0, ordinal);
  return new Date(ordinal * HOUR * (period === "day" ? 24 : 1));
}

export function containing(period: Period, date: Date): number {
  if (period === "year") return date.getUTCFullYear();
  if (period === "month") return date.getUTCFullYear() * 12 + date.getUTCMonth();
  return Math.floor(date.getTime() / HOUR / (period === "day" ? 24 : 1));
}

/** The periods of the kind `as` that one period touches. */
export function spanOf(period: Period, ordinal: number, as: Period): Span {
  const end = new Date(startOf(period, ordinal + 1).getTime() - 1);
  return [containing(as, startOf(period, ordinal)), containing(as, end)];
}

export const textOf = (period: Period, ordinal: number) =>
  startOf(period, ordinal).toISOString().replace("T", "-").slice(0, LENGTHS[period]);

/** Null for a text that is not such a period's id. */
export function ordinalOf(period: Period, text: string): number | null {
  if (!/^(?!0000)\d{4}(-\d\d){0,3}$/.test(text)) return null;
  const [year = 1, month = 1, day = 1, hour = 0] = text.split("-").map(Number);
  const ordinal = containing(period, utc(year, month - 1, day, hour));
  return textOf(period, ordinal) === text ? ordinal : null;
}

/** What the clocks of a time zone show now. */
export function wallClock(timeZone: string): Date {
  const fields = { year: "numeric", month: "numeric", day: "numeric", hour: "numeric" } as const;
  const partsIn = (timeZone: string) =>
    new Intl.DateTimeFormat("en", { ...fields, hourCycle: "h23", timeZone }).formatToParts();
  let parts: Intl.DateTimeFormatPart[];
  try {
    parts = partsIn(timeZone);
  } catch {
    // The server may know a zone that this browser does not.
    parts = partsIn("UTC");
  }
  const field = (type: string) => Number(parts.find((each) => each.type === type)?.value);
  return utc(field("year"), field("month") - 1, field("day"), field("hour"));
}

export const timePosition = (dimensions: Dimension[]) =>
  dimensions.findIndex((each) => each.period);

export const ordinalsIn = ([first, last]: Span) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );
export const WEEKDAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

/** From fine to coarse, such as 4, Nov and 2020. */
function wordsOf(period: Period, ordinal: number): string[] {
  const date = startOf(period, ordinal);
  const month = MONTHS[date.getUTCMonth()]?.slice(0, 3);
  const words = [`${date.toISOString().slice(11, 16)},`, date.getUTCDate(), month];
  const skipped = { hour: 0, day: 1, month: 2, year: 3 }[period];
  return [...words, date.getUTCFullYear()].slice(skipped).map(String);
}

/** What tells a period from its neighbours on a page. */
export const shortLabel = (period: Period, ordinal: number) =>
  (wordsOf(period, ordinal)[0] as string).replace(":00,", "");

/** Such as "29 to 31 Mar 2026". */
export function spanLabel(period: Period, [first, last]: Span): string {
  const [from, to] = [wordsOf(period, first), wordsOf(period, last)];
  const differing = from.findLastIndex((word, index) => word !== to[index]) + 1;
  const start = from.slice(0, differing).join(" ").replace(/,$/, "");
  return start ? `${start} to ${to.join(" ")}` : to.join(" ");
}

/** A page of the calendar: a day of hours, a month of days, a year of months or a decade. */
export interface Page {
  title: string;
  span: Span;
  columns: number;
  /** The empty places before the first period. */
  indent: number;
}

export function pageOf(period: Period, ordinal: number): Page {
  if (period === "year") {
    const first = ordinal - (ordinal % 10);
    return { title: `${first}s`, span: [Math.max(1, first), first + 9], columns: 5, indent: 0 };
  }
  const coarser = ({ hour: "day", day: "month", month: "year" } as const)[period];
  const date = startOf(period, ordinal);
  const whole = containing(coarser, date);
  const span = spanOf(coarser, whole, period);
  if (period !== "day") {
    return { title: spanLabel(coarser, [whole, whole]), span, columns: 6, indent: 0 };
  }
  return {
    title: `${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`,
    span,
    columns: 7,
    indent: (startOf(period, span[0]).getUTCDay() + 6) % 7,
  };
}
