/** A data check as its form holds it: with the fields of all types, so that switching loses none. */
import { scalarText } from "../api/exact";
import type { Column, Item, Scalar, Schemas } from "../api/types";
import { isNumeric } from "../recipes/form";

export type DataCheck = Item["checks"][number];
export type CheckType = DataCheck["type"];
export type Wanted = Schemas["DataCheckDraftRequest"]["check"];

export const TYPES: Record<CheckType, { label: string; hint: string }> = {
  not_null: { label: "Not null", hint: "Each of these columns has a value in every row." },
  unique: {
    label: "Unique",
    hint: "No two rows have the same values in these columns. Rows with a null pass.",
  },
  range: { label: "Range", hint: "The bounds themselves are allowed. Nulls pass, and NaN fails." },
  allowed_values: { label: "Allowed values", hint: "Letter case counts. Nulls pass." },
  present_in: {
    label: "Present in another dataset",
    hint: "Each row has a match in the other dataset, as that is stored. Rows with a null pass.",
  },
  row_count: { label: "Row count", hint: "Enter one bound, or both." },
  formula: { label: "Formula", hint: "It must be true. A null result fails." },
};

export interface Draft extends Pick<DataCheck, "type" | "name" | "level" | "enabled"> {
  columns: string[];
  min: string;
  max: string;
  values: string[];
  dataset: string;
  /** By the name of one's own column. */
  counterparts: Record<string, string>;
  formula: string;
  over: "row" | "dataset";
}

export const BLANK: Draft = {
  type: "not_null",
  name: "",
  level: "error",
  enabled: true,
  columns: [],
  min: "",
  max: "",
  values: [],
  dataset: "",
  counterparts: {},
  formula: "",
  over: "row",
};

export function columnsOf(check: DataCheck | Wanted): string[] {
  if ("column" in check) return [check.column];
  return "columns" in check ? check.columns : [];
}

export function draftOf(check: DataCheck): Draft {
  const { type, name, level, enabled } = check;
  const draft = { ...BLANK, type, name, level, enabled, columns: columnsOf(check) };
  switch (check.type) {
    case "range":
    case "row_count":
      return { ...draft, min: scalarText(check.min), max: scalarText(check.max) };
    case "allowed_values":
      return { ...draft, values: check.values.filter((each) => each !== null).map(scalarText) };
    case "present_in": {
      const pairs = check.columns.map((each, at) => [each, check.dataset_columns[at] ?? each]);
      return { ...draft, dataset: check.dataset, counterparts: Object.fromEntries(pairs) };
    }
    case "formula":
      return { ...draft, formula: check.formula, over: check.over };
    default:
      return draft;
  }
}

export const counterpart = ({ counterparts }: Draft, column: string) =>
  Object.hasOwn(counterparts, column) ? (counterparts[column] as string) : column;

/** A number only where that changes no digit. The server reads text just as exactly. */
const numberOrText = (text: string): Scalar =>
  Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;

/** The check, or what is still to be entered. */
export function checkOf(draft: Draft, schema: Column[]): Wanted | string {
  const { type, name, level, enabled, columns, values, dataset, formula, over } = draft;
  const common = { name: name.trim(), level, enabled };
  if (type === "formula") {
    return formula.trim() ? { ...common, type, formula, over } : "Enter a formula.";
  }
  const bound = (text: string) => (text.trim() ? numberOrText(text.trim()) : null);
  const bounds = { min: bound(draft.min), max: bound(draft.max) };
  const unbounded = bounds.min === null && bounds.max === null && "Enter a minimum or a maximum.";
  if (type === "row_count") return unbounded || { ...common, type, ...bounds };
  const [column] = columns;
  if (column === undefined) return "Choose a column.";
  if (type === "range") return unbounded || { ...common, type, column, ...bounds };
  if (type === "allowed_values") {
    if (!values.length) return "Enter at least one value.";
    const numeric = schema.some((each) => each.name === column && isNumeric(each));
    return { ...common, type, column, values: numeric ? values.map(numberOrText) : values };
  }
  if (type !== "present_in") return { ...common, type, columns };
  if (!dataset) return "Choose the other dataset.";
  const theirs = columns.map((each) => counterpart(draft, each));
  const alike = theirs.every((each, at) => each === columns[at]);
  return { ...common, type, columns, dataset, dataset_columns: alike ? [] : theirs };
}

export const isOrdered = (column: Column) => isNumeric(column) || /^(date|time)/.test(column.type);
