/** Keeping a file pattern and its dimensions in step, whichever of them is edited. */
import type { Source } from "../api/types";
import { type Dimension, MOST_DIMENSIONS, PERIODS, type Period, usableName } from "./dimensions";

const TIME = ["%Y", "%M", "%D", "%H"];
const TOKEN = /%\{[^}/]*\}|%./g;

const tokensOf = (pattern: string): string[] => pattern.match(TOKEN) ?? [];

function periodOf(pattern: string): Period | undefined {
  return PERIODS[TIME.findLastIndex((token) => tokensOf(pattern).includes(token))];
}

export const hasTokens = (text: string) => tokensOf(text).length > 0;

/** The dimensions that `pattern` fills. `known` are those that went with the `former` one. */
export function dimensionsOf(pattern: string, former: string, known: Dimension[]): Dimension[] {
  const names = tokensOf(pattern).flatMap((token) => /^%\{(.*)\}$/.exec(token)?.[1] ?? []);
  const period = periodOf(pattern);
  const found = known.filter((each) => names.includes(each.name) || (each.period && period));
  const time = found.find((each) => each.period);
  if (period && (!time || period !== periodOf(former))) {
    const others = found.filter((each) => each !== time);
    const name = time && time.name !== time.period ? time.name : usableName(period, others);
    found.splice(time ? found.indexOf(time) : 0, time ? 1 : 0, { name, period, column: null });
  }
  for (const name of names) {
    if (!found.some((each) => each.name === name)) found.push({ name, period: null, column: null });
  }
  return found.slice(0, MOST_DIMENSIONS).map((each) => ({ ...each, column: null }));
}

/** The pattern, or a marker's path, after some of the dimensions were renamed. */
export function withNames(text: string, before: Dimension[], after: Dimension[]): string {
  const renamed = (token: string) => after[before.findIndex((each) => token === `%{${each.name}}`)];
  return text.replace(TOKEN, (token) => (renamed(token) ? `%{${renamed(token)?.name}}` : token));
}

export function patternError(pattern: string, dimensions: Dimension[]): string | undefined {
  if (dimensions.length) return undefined;
  return pattern
    ? "Enter %Y, %M, %D, %H or %{name} where the path tells the partition."
    : "Enter a pattern.";
}

/** A source in a database has none: its partitions always go by columns. */
export const patternOf = (source: Source | null) =>
  source && source.type !== "sql" ? source.pattern : null;
