/** Variables as rows of a form, and back. */
import { exactNumber, scalarText } from "../api/exact";
import type { Scalar } from "../api/types";

export const VARIABLE_TYPES = [
  { value: "text", label: "Text" },
  { value: "number", label: "Number" },
  { value: "boolean", label: "True or false" },
  { value: "null", label: "Null" },
] as const;

export interface VariableRow {
  name: string;
  type: (typeof VARIABLE_TYPES)[number]["value"];
  text: string;
}

export const isNumber = (text: string) => /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d{1,2})?$/i.test(text);

export function typeOf(value: Scalar): VariableRow["type"] {
  if (value === null) return "null";
  return typeof value === "string" ? "text" : typeof value === "boolean" ? "boolean" : "number";
}

export function toRows(variables: Record<string, Scalar>): VariableRow[] {
  return Object.entries(variables)
    .map(([name, value]) => ({ name, type: typeOf(value), text: scalarText(value) }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

function toValue({ type, text }: VariableRow): Scalar {
  if (type === "number") return exactNumber(text.trim());
  return type === "text" ? text : type === "boolean" ? text === "true" : null;
}

export function fromRows(rows: VariableRow[]): Record<string, Scalar> {
  return Object.fromEntries(rows.map((row) => [row.name, toValue(row)]));
}

export function nameProblem(row: VariableRow, rows: VariableRow[]): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(row.name)) return "Use letters, digits and _, and no digit first.";
  if (rows.find((each) => each.name === row.name) !== row) return "This name is taken.";
}

export function valueProblem(row: VariableRow): string | undefined {
  if (row.type === "number" && !isNumber(row.text.trim())) return "Write a number like 1234.5.";
}
