/** Explore's filter: as it stands in the URL, as it is sent, and in words. */

import { scalarText } from "../api/exact";
import type { Column, Schemas } from "../api/types";
import { BRIEF_OPERATORS } from "../recipes/operators";

export type Filter = Schemas["Conditions"];
export type Entry = Filter["conditions"][number];
type Condition = Schemas["Condition"];

export const NO_FILTER: Filter = { match: "all", conditions: [] };

const isText = (value: unknown) => typeof value === "string" && !value.includes("\0");

function isEntry(entry: Entry): boolean {
  const size = Object.keys(entry).length;
  if ("formula" in entry) return size === 1 && isText(entry.formula);
  if ("conditions" in entry) {
    return size === 2 && ["all", "any"].includes(entry.match) && entry.conditions.every(isEntry);
  }
  const texts = [entry.column, entry.value ?? "", ...entry.values];
  return size === 4 && Object.hasOwn(BRIEF_OPERATORS, entry.operator) && texts.every(isText);
}

/** Nothing for a text that is no filter, as in a link that was cut short. */
export function parseFilter(text: string): Filter | undefined {
  try {
    const filter = text ? JSON.parse(text) : NO_FILTER;
    return "conditions" in filter && isEntry(filter) ? filter : undefined;
  } catch {
    return undefined;
  }
}

export const filterText = (filter: Filter) =>
  filter.conditions.length ? JSON.stringify(filter) : "";

export function isFilledIn(entry: Entry): boolean {
  if ("formula" in entry) return !!entry.formula.trim();
  if ("conditions" in entry) return entry.conditions.some(isFilledIn);
  if (!entry.column) return false;
  if (["in", "not_in"].includes(entry.operator)) return entry.values.length > 0;
  return entry.operator.endsWith("empty") || entry.value !== null;
}

/** Without the conditions that are still being filled in. */
export function filledIn(filter: Filter): Filter {
  const kept = filter.conditions.filter(isFilledIn);
  return { ...filter, conditions: kept.map((e) => ("conditions" in e ? filledIn(e) : e)) };
}

/** A path within `filledIn(filter)`, as one within `filter`. */
export function pathInDraft(filter: Filter, path: string): string {
  const [, index, rest = ""] = /^conditions\.(\d+)\.(.*)/.exec(path) ?? [];
  const entry = filter.conditions.filter(isFilledIn)[Number(index)];
  if (!entry) return path;
  const inner = "conditions" in entry ? pathInDraft(entry, rest) : rest;
  return `conditions.${filter.conditions.indexOf(entry)}.${inner}`;
}

export function describe(entry: Entry): string {
  if ("formula" in entry) return entry.formula;
  if ("conditions" in entry) {
    const parts = entry.conditions.filter(isFilledIn).map(describe);
    return `(${parts.join(entry.match === "all" ? " and " : " or ")})`;
  }
  const { column, operator, value, values } = entry;
  const listed = ["in", "not_in"].includes(operator);
  const given = operator.endsWith("empty") ? [] : listed ? values : [value];
  const texts = given
    .map(scalarText)
    .map((text) => (text && text === text.trim() ? text : `"${text}"`));
  return `${column} ${BRIEF_OPERATORS[operator]} ${texts.join(", ")}`.trim();
}

/** The rows that meet the filter and these conditions too. */
export function narrowed(filter: Filter, entries: Entry[]): Filter {
  const { match, conditions } = filledIn(filter);
  const before = match === "any" && conditions.length > 1 ? [{ match, conditions }] : conditions;
  const known = new Set(before.map((each) => JSON.stringify(each)));
  const added = entries.filter((each) => !known.has(JSON.stringify(each)));
  return { match: "all", conditions: [...before, ...added] };
}

const quoteName = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** Cut wherever it would be taken for a variable. */
const quoteText = (text: string) =>
  `'${text.replaceAll("'", "''").replaceAll("${", () => "$' || '{")}'`;

function compare({ name }: Column, operator: Condition["operator"], value: string | null): Entry {
  return { column: name, operator, value, values: [] };
}

/** `value` is a cell's text. A formula stands in where a condition cannot say just that. */
export function valueIs(column: Column, value: string | null, equal = true): Entry {
  const name = quoteName(column.name);
  if (value === null) {
    if (column.type !== "string") return compare(column, equal ? "empty" : "not_empty", null);
    return { formula: `${name} IS ${equal ? "" : "NOT "}NULL` };
  }
  const unusual = /^-?(nan|inf|infinity)$|\(BC\)|^24:|^\d{5,}-/;
  const plain =
    column.type === "string"
      ? !value.includes("${")
      : !/^(list|map|struct|binary)/.test(column.type) && !unusual.test(value);
  if (plain) return compare(column, equal ? "=" : "!=", value);
  const operator = equal ? "=" : "IS DISTINCT FROM";
  return { formula: `${name}::VARCHAR ${operator} ${quoteText(value)}` };
}

/** The last bin ends at `max`, which keeps NaN and infinity out of it. */
export function inBin(column: Column, bin: Schemas["Bin"], max: string | null): Entry[] {
  if (bin.single && !column.type.startsWith("time")) return [valueIs(column, bin.low)];
  const end = bin.high === null ? compare(column, "<=", max) : compare(column, "<", bin.high);
  return [compare(column, ">=", bin.low), end];
}

/** What the server does for a search. */
export function searchAsFormula(columns: Column[], search: string): Entry {
  const cells = columns.map(({ name }) => `lower(${quoteName(name)}::VARCHAR)`);
  return {
    formula: cells.map((cell) => `contains(${cell}, lower(${quoteText(search)}))`).join("\nOR "),
  };
}
