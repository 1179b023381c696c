import { TYPES } from "../../recipes/prepare/TypeSelect";

export const KINDS: Record<string, string> = {
  ...TYPES,
  binary: "Binary",
  list: "List",
  map: "Map",
  struct: "Struct",
};

/** What a kind that needs more than its name starts as. */
export const STARTS: Record<string, string> = {
  decimal: "decimal(18,2)",
  list: "list(string)",
  map: "map(string, string)",
  struct: "struct(name string)",
};

export const kindOf = (type: string) => /^\w*/.exec(type)?.[0] ?? "";

export const digitsOf = (type: string) => /^decimal\((\d*),(\d*)\)$/.exec(type)?.slice(1);

const PLAIN = `(?:${Object.keys(KINDS)
  .filter((kind) => !(kind in STARTS))
  .join("|")})`;
const FIELD = `[\\p{L}\\p{N}_]+ ${PLAIN}`;
const INNERMOST = new RegExp(
  `\\b(?:list\\(${PLAIN}\\)|map\\(${PLAIN},${PLAIN}\\)|struct\\(${FIELD}(?:,${FIELD})*\\))`,
  "gu",
);

function digitsError(digits: string, decimals: string) {
  if (!(Number(digits) >= 1 && Number(digits) <= 38)) return "A decimal has 1 to 38 digits.";
  if (decimals === "") return "Say how many of the digits are decimals.";
  return Number(decimals) > Number(digits) ? "It cannot have more decimals than digits." : "";
}

export function typeError(type: string): string {
  const [digits, decimals] = digitsOf(type) ?? [];
  if (digits !== undefined) return digitsError(digits, decimals ?? "");
  let rest = type
    .replace(/"(?:[^"]|"")+"/g, "name ")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/ ?([(),]) ?/g, "$1")
    .replace(/\bdecimal\((\d+),(\d+)\)/g, (all, p, s) => (digitsError(p, s) ? all : "float"));
  // Each nested type that is right turns into a plain one, from the inside out.
  for (let before = ""; before !== rest; rest = rest.replace(INNERMOST, "string")) before = rest;
  if (rest in KINDS && !(rest in STARTS)) return "";
  return `Write it like ${STARTS[kindOf(type)] ?? STARTS.list}.`;
}
