/**
 * Users' numbers that JavaScript would change, such as 2.0 or a 64-bit id, are carried as raw
 * JSON. They then go back to the server as they came.
 */
import type { Scalar } from "./types";

const raw = (JSON as { rawJSON?: (text: string) => unknown }).rawJSON;

export function exactNumber(text: string): Scalar {
  return (raw && String(Number(text)) !== text ? raw(text) : Number(text)) as Scalar;
}

export function parseExactly<T>(json: string): T {
  return JSON.parse(json, (_, value, context?: { source?: string }) =>
    typeof value === "number" && context?.source ? exactNumber(context.source) : value,
  );
}

export function scalarText(value: Scalar | undefined): string {
  if (value === null || value === undefined) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
