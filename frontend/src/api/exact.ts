/**
 * Users' numbers that JavaScript would change, such as 2.0 or a 64-bit id, are carried as raw
 * JSON. They then go back to the server as they came.
 */
import type { Scalar } from "./types";

const raw = (JSON as { rawJSON?: (text: string) => unknown }).rawJSON;

export function exactNumber(text: string): Scalar {
  return (raw && String(Number(text)) !== text ? raw(text) : Number(text)) as Scalar;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

function hasInexact(json: string): boolean {
  for (const [, text] of json.matchAll(STRING_OR_NUMBER)) {
    if (text && String(Number(text)) !== text) return true;
  }
  return false;
}

export function parseExactly<T>(json: string): T {
  // Parsing with a reviver is many times slower.
  if (!hasInexact(json)) return JSON.parse(json);
  return JSON.parse(json, (_, value, context?: { source?: string }) =>
    typeof value === "number" && context?.source ? exactNumber(context.source) : value,
  );
}

export function scalarText(value: Scalar | undefined): string {
  if (value === null || value === undefined) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
