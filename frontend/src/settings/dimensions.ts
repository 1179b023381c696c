/** A partitioning while it is being edited. */
import type { Column, Schemas } from "../api/types";

export type Dimension = Schemas["Dimension"];
export type Partitioning = Schemas["Partitioning"];
export type Period = NonNullable<Dimension["period"]>;

/** From the longest to the shortest. */
export const PERIODS: Period[] = ["year", "month", "day", "hour"];
export const MOST_DIMENSIONS = 10;

export const partitioningBy = (dimensions: Dimension[]): Partitioning => ({
  dimensions,
  missing_as_empty: false,
});

/** For the output of a recipe that reads a dataset with these dimensions. */
export const alike = (dimensions: Dimension[]) =>
  partitioningBy(dimensions.map((each) => ({ ...each, column: null })));

export const namesOf = (dimensions: Dimension[]) =>
  dimensions.map((each) => each.name).join(" and ");

/** What must stay the same for built partitions to keep their meaning. */
export const layoutOf = (partitioning: Partitioning | null) =>
  JSON.stringify(partitioning?.dimensions.map(({ name, period }) => [name, period]) ?? []);

export const tellsTime = (column: Column) => /^(date|timestamp)/.test(column.type);

export function usableName(text: string, others: Dimension[]): string {
  const plain = text.replace(/\W+/g, "_").replace(/^_|_$/g, "").slice(0, 45) || "value";
  const stem = /^\d/.test(plain) ? `_${plain}` : plain;
  let name = stem;
  for (let n = 2; others.some((each) => each.name.toLowerCase() === name.toLowerCase()); n++) {
    name = `${stem}_${n}`;
  }
  return name;
}

/** One more beside `others`. With `columns`, it splits by one of them. */
export function newDimension(others: Dimension[], columns?: Column[]): Dimension {
  const timed = others.some((each) => each.period);
  const column = timed ? undefined : columns?.find(tellsTime);
  if (timed || (columns && !column)) return { name: "", period: null, column: null };
  return { name: usableName("day", others), period: "day", column: column?.name ?? null };
}

export function nameError(dimensions: Dimension[], index: number): string | undefined {
  const name = dimensions[index]?.name;
  if (!name) return "Enter a name for the dimension.";
  if (!/^[A-Za-z_]\w{0,49}$/.test(name)) {
    return "Name it with up to 50 letters from A to Z, digits and _, and no digit first.";
  }
  const earlier = dimensions.slice(0, index).map((each) => each.name.toLowerCase());
  return earlier.includes(name.toLowerCase()) ? `Two dimensions are named ${name}.` : undefined;
}

/** Why the server would not take them. */
export function dimensionsError(dimensions: Dimension[], byColumn: boolean): string | undefined {
  if (byColumn && dimensions.some((each) => !each.name && !each.column)) {
    return "Choose a column to split by.";
  }
  return dimensions.map((_, index) => nameError(dimensions, index)).find(Boolean);
}
