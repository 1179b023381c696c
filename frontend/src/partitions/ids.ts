/** A partition's id: one escaped value for each dimension, joined by `|`. An id is also a spec. */

export const NULL = "\\N";
export const EMPTY = "\\E";
export const ANY = "*";

export function escapeValue(value: string | null): string {
  if (!value) return value === null ? NULL : EMPTY;
  return value.replace(/[\\/,|*]|\$(?=\{)/g, "\\$&");
}

export function unescapePart(part: string): string | null {
  if (part === NULL || part === EMPTY) return part === NULL ? null : "";
  return part.replace(/\\(.)/gs, "$1");
}

/** At each separator that is not escaped. The pieces keep their escapes. */
export function split(text: string, separator = "|"): string[] {
  if (!text.includes("\\")) return text.split(separator);
  const pieces = [""];
  for (const [token] of text.matchAll(/\\.|./gs)) {
    if (token === separator) pieces.push("");
    else pieces[pieces.length - 1] += token;
  }
  return pieces;
}

const collator = new Intl.Collator("en", { numeric: true });
const lateness = (part: string) => [EMPTY, NULL].indexOf(part);

/** As people sort, with the empty text and null at the end. */
export const compareParts = (a: string, b: string) =>
  lateness(a) - lateness(b) || collator.compare(a, b);

export const valuesOf = (id: string) => split(id).map(unescapePart);

/** A value that could not be seen, or told from null, is put in words or in quotes. */
export function valueLabel(value: string | null): string {
  if (!value) return value === null ? "(no value)" : "(empty text)";
  return /^\s|\s$|^\((no value|empty text)\)$/.test(value) ? `"${value}"` : value;
}

/** For people to read. It cannot be parsed back. */
export const idLabel = (id: string) => valuesOf(id).map(valueLabel).join(" · ");
