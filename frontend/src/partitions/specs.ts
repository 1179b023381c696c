/** Reading and writing specs, so that pickers and typed text agree. The server is their judge. */
import { ANY, compareParts, escapeValue, NULL, split, unescapePart, valueLabel } from "./ids";
import {
  containing,
  type Dimension,
  ordinalOf,
  type Period,
  type Span,
  spanLabel,
  spanOf,
  textOf,
  timePosition,
} from "./periods";

const KEYWORD = /^(CURRENT|PREVIOUS)_(HOUR|DAY|MONTH|YEAR)(?:\s*([+-])\s*(\d{1,7}))?$/;

/** For each piece between commas, one part for each dimension. Null if it has another form. */
export function selectionsOf(spec: string, dimensions: Dimension[]): string[][] | null {
  const selections = split(spec, ",").map((each) =>
    each.trim() === ANY ? dimensions.map(() => ANY) : split(each),
  );
  return selections.every((parts) => parts.length === dimensions.length) ? selections : null;
}

/** The spec with another choice for one dimension, and the others as they were. */
export function withPart(spec: string, dimensions: Dimension[], position: number, part: string) {
  const selections = selectionsOf(spec, dimensions) ?? [dimensions.map(() => ANY)];
  const pieces = selections.map((parts) => {
    const changed = parts.with(position, part);
    return changed.every((each) => each === ANY) ? ANY : changed.join("|");
  });
  return [...new Set(pieces)].join(",");
}

/** Null if the part is no period or range. Keywords count only where `now` is given. */
export function spanIn(part: string, period: Period, now?: Date): Span | null {
  const ends = split(part, "/").map((end): Span | null => {
    const [, which, name, sign = "+", offset = 0] = KEYWORD.exec(end.trim()) ?? [];
    if (!name || !now) {
      const ordinal = ordinalOf(period, end.trim());
      return ordinal === null ? null : [ordinal, ordinal];
    }
    const unit = name.toLowerCase() as Period;
    const shift = Number(sign + offset) - Number(which === "PREVIOUS");
    const year = spanOf(unit, containing(unit, now) + shift, "year")[0];
    return year >= 1 && year <= 9999 ? spanOf(unit, containing(unit, now) + shift, period) : null;
  });
  const [first, last] = [ends[0], ends.at(-1)];
  return first && last && ends.length <= 2 && first[0] <= last[1] ? [first[0], last[1]] : null;
}

export const spanSpec = (period: Period, [first, last]: Span) =>
  first === last ? textOf(period, first) : `${textOf(period, first)}/${textOf(period, last)}`;

type Test = (part: string) => boolean;

function testOf(part: string, { period }: Dimension): Test | null {
  if (part.trim() === ANY) return () => true;
  if (!period) {
    const values = new Set(split(part, "/"));
    const plain = [...values].every((each) => each === escapeValue(unescapePart(each)));
    return plain ? (each) => values.has(each) : null;
  }
  if (part.trim() === NULL) return (each) => each === NULL;
  const span = spanIn(part, period);
  if (!span) return null;
  const [first, last] = [textOf(period, span[0]), textOf(period, span[1])];
  return (each) => each >= first && each <= last;
}

/** Those of the ids that a spec names. Null if it has keywords, variables or mistakes. */
export function named(spec: string, dimensions: Dimension[], ids: string[]): string[] | null {
  const tests = selectionsOf(spec, dimensions)?.map((parts) =>
    dimensions.map((dimension, position) => testOf(parts[position] as string, dimension)),
  );
  if (!tests || tests.flat().includes(null)) return null;
  return ids.filter((id) => {
    const parts = split(id);
    return tests.some((each) => parts.every((part, position) => each[position]?.(part)));
  });
}

/** Joins the selections that differ in just one dimension. */
function merged(selections: string[][], position: number, join: (parts: string[]) => string[]) {
  const groups = new Map<string, string[]>();
  for (const parts of selections) {
    const rest = parts.with(position, "").join("|");
    if (!groups.has(rest)) groups.set(rest, []);
    groups.get(rest)?.push(parts[position] as string);
  }
  return [...groups].flatMap(([rest, parts]) =>
    join(parts).map((part) => split(rest).with(position, part)),
  );
}

function ranges(period: Period, parts: string[]): string[] {
  const spans: Span[] = [];
  const others = [];
  for (const part of parts.sort()) {
    const [ordinal, last] = [ordinalOf(period, part), spans.at(-1)];
    if (ordinal === null) others.push(part);
    else if (last?.[1] === ordinal - 1) last[1] = ordinal;
    else spans.push([ordinal, ordinal]);
  }
  return [...spans.map((span) => spanSpec(period, span)), ...others];
}

/** A short spec for exactly these partitions. */
export function specOf(ids: Iterable<string>, dimensions: Dimension[]): string {
  let selections = [...ids].map((id) => split(id));
  const time = timePosition(dimensions);
  const period = dimensions[time]?.period;
  if (period) selections = merged(selections, time, (parts) => ranges(period, parts));
  for (const position of dimensions.keys()) {
    if (position !== time)
      selections = merged(selections, position, (all) => [all.sort(compareParts).join("/")]);
  }
  return selections.map((parts) => parts.join("|")).join(",");
}

function shortList(labels: string[], most: number, separator: string): string {
  return labels.slice(0, most).join(separator) + (labels.length > most ? `${separator}…` : "");
}

/** A spec in words, such as "29 to 31 Mar 2026 · FR, IT". A long one is cut short. */
export function specLabel(spec: string, dimensions: Dimension[]): string {
  const partLabel = (part: string, position: number) => {
    const { name, period } = dimensions[position] as Dimension;
    const span = period && spanIn(part, period);
    if (span) return spanLabel(period, span);
    if (part === ANY) return `any ${name}`;
    const values = split(part, "/").map((each) => valueLabel(unescapePart(each)));
    return shortList(values, 6, ", ");
  };
  const labels = selectionsOf(spec, dimensions)?.map((parts) => parts.map(partLabel).join(" · "));
  const plain = dimensions.length === 1 && !dimensions[0]?.period;
  return labels ? shortList(labels, plain ? 6 : 3, plain ? ", " : "; ") : spec;
}

/** Servers and proxies refuse longer addresses. */
export const fitsInUrl = (spec: string) => encodeURIComponent(spec).length <= 7000;
