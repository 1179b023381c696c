/** The functions that formulas and queries can call, and searching among them. */
import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { Schemas } from "../api/types";

export type SqlFunction = Schemas["SqlFunction"];

/** The engine counts these as syntax or as macros, and does not describe them. */
const UNDESCRIBED: SqlFunction[] = (
  [
    [
      "if",
      "condition, then, else",
      "One value if a condition holds, else another.",
      "if(n > 9, 'many', 'few')",
    ],
    [
      "coalesce",
      "value, ...",
      "The first value that is not null, to fill what is empty or missing.",
      "coalesce(discount, 0)",
    ],
    [
      "nullif",
      "value, other",
      "Null if the two are equal, else the first.",
      "total / nullif(n, 0)",
    ],
    ["cast", "value AS type", "Converts a value to another type.", "cast(code AS integer)"],
    [
      "try_cast",
      "value AS type",
      "Converts a value to another type, or to null if it does not fit.",
      "try_cast(code AS integer)",
    ],
    [
      "split_part",
      "string, separator, position",
      "One part of a text, counted from 1.",
      "split_part(email, '@', 2)",
    ],
    [
      "date_add",
      "date, interval",
      "Adds days, months or years to a date.",
      "date_add(ordered, INTERVAL 3 DAY)",
    ],
  ] as const
).map(([name, parameters, description, example]) => ({
  ...{ name, description, example },
  parameters: parameters.split(", "),
  aggregate: false,
}));

/** What analysts look for first, in this order. The rest follow by name. */
export const COMMON = [
  ...["sum", "avg", "count", "min", "max", "median"],
  ...["if", "coalesce", "round", "abs", "greatest", "least", "cast", "try_cast", "nullif"],
  ...["concat", "upper", "lower", "trim", "length", "left", "right", "substring", "replace"],
  ...["contains", "split_part", "regexp_extract"],
  ...["year", "month", "day", "date_diff", "date_add", "date_trunc", "strftime"],
];

export function useFunctions(): SqlFunction[] {
  async function queryFn() {
    const { functions } = await ok(api.GET("/api/v1/functions/"));
    const lacking = UNDESCRIBED.filter(({ name }) => !functions.some((each) => each.name === name));
    return [...lacking, ...functions];
  }
  return useQuery({ queryKey: ["functions"], queryFn, staleTime: Infinity }).data ?? [];
}

export function matching(functions: SqlFunction[], search: string): SqlFunction[] {
  const text = search.trim().toLowerCase();
  const words = text.split(/\s+/);
  function rank({ name, description }: SqlFunction) {
    if (name === text) return 0;
    if (name.startsWith(text)) return 1;
    if (name.includes(text)) return 2;
    const all = `${name} ${description.toLowerCase()}`;
    return words.every((word) => all.includes(word)) ? 3 : -1;
  }
  const place = ({ name }: SqlFunction) => COMMON.indexOf(name) + 1 || COMMON.length + 1;
  return functions
    .filter((each) => rank(each) >= 0)
    .sort((a, b) => rank(a) - rank(b) || place(a) - place(b));
}
