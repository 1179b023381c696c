import type { Schemas } from "../api/types";

type Condition = Schemas["Condition"];

export const OPERATORS: Record<Condition["operator"], string> = {
  "=": "is",
  "!=": "is not",
  ">": "is above",
  ">=": "is at least",
  "<": "is below",
  "<=": "is at most",
  in: "is one of",
  not_in: "is none of",
  contains: "contains",
  not_contains: "does not contain",
  starts_with: "starts with",
  ends_with: "ends with",
  empty: "is empty",
  not_empty: "is not empty",
};

/** For summaries: shorter than in the form, and right for dates too. */
export const BRIEF_OPERATORS = { ...OPERATORS, ">": ">", ">=": "≥", "<": "<", "<=": "≤" };
