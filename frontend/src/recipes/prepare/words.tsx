/** The parts of a step's summary. What is not filled in yet shows as "…". */
import { Fragment, type ReactNode } from "react";
import { scalarText } from "../../api/exact";
import type { Scalar } from "../../api/types";
import type { Conditions } from "../ConditionList";
import { BRIEF_OPERATORS } from "../operators";

export function say(words: TemplateStringsArray, ...parts: ReactNode[]): ReactNode {
  return words.map((word, index) => (
    <Fragment key={index}>
      {word}
      {parts[index]}
    </Fragment>
  ));
}

export const name = (text: string) => (text ? <b>{text}</b> : "…");

export function names(list: string[], most = 3): ReactNode {
  const [first = "", second = "", third = ""] = list;
  if (list.length <= 1) return name(first);
  if (list.length === 2) return say`${name(first)} and ${name(second)}`;
  if (list.length <= most) return say`${name(first)}, ${name(second)} and ${name(third)}`;
  return say`${name(first)} and ${list.length - 1} more`;
}

export function value(given: Scalar): string {
  const text = scalarText(given);
  return text === "" ? "…" : /^-?\d[\d.]*$/.test(text) ? text : `“${text}”`;
}

export const code = (text: string) => (text.trim() ? <code>{text}</code> : "…");

/** For a step that changes its column in place unless it is given an output. */
export const into = (output: string) => output && say` into ${name(output)}`;

export function conditions({ match, conditions: list }: Conditions): ReactNode {
  const [first] = list;
  if (!first) return "…";
  if (list.length > 1) return `${match} of ${list.length} conditions hold`;
  if ("formula" in first) return code(first.formula);
  if ("conditions" in first) return conditions(first);
  const { column, operator } = first;
  const listed = operator === "in" || operator === "not_in";
  const operand = listed ? first.values.map(value).join(", ") || "…" : value(first.value);
  return say`${name(column)} ${BRIEF_OPERATORS[operator]} ${operator.endsWith("empty") ? "" : operand}`;
}
