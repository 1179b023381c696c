/** What keeps a draft from being saved, each at the path of its field. */
import { ApiError } from "../api/client";
import type { Assignment, Draft, Step, Trigger } from "./types";

export interface Fault {
  field: string;
  message: string;
}

/** Those at this path or below it, with the rest of their paths. */
export function below(faults: Fault[], path: string | number): Fault[] {
  return faults
    .filter(({ field }) => `${field}.`.startsWith(`${path}.`))
    .map(({ field, message }) => ({ field: field.slice(`${path}.`.length), message }));
}

export const messageAt = (faults: Fault[], path: string) => below(faults, path)[0]?.message;

/** What a form for one part of the draft is given. */
export interface PartProps<T> {
  value: T;
  set: (fields: Partial<T>) => void;
  faults: Fault[];
}

export interface ListProps<T> {
  list: T[];
  onChange: (list: T[]) => void;
  faults: Fault[];
}

/** The server's refusal, if it names a part of this scenario. At the field, its place goes unsaid. */
export function refusal(error: Error | null, scenario: string): Fault[] {
  const field = error instanceof ApiError && error.node === scenario && error.field;
  if (!field || !/^(steps|triggers|reporters)\.\d/.test(field)) return [];
  const said =
    error.message.split(`${field}: `)[1]?.split(/; (?:steps|triggers|reporters)\./)[0] ??
    error.message.replace(/^Step \d+ of the scenario .*?: /, "");
  return [{ field, message: said.charAt(0).toUpperCase() + said.slice(1) }];
}

type Gaps = Record<string, string | false>;

function ofAssignment({ name, value, period, dataset, formula }: Assignment): Gaps {
  return {
    name: !name
      ? "Name the variable."
      : !/^[A-Za-z_]\w*$/.test(name) && "Use letters, digits and _, and no digit first.",
    value: Number.isNaN(value) && "Write a number like 1234.5.",
    period: period?.trim() === "" && "Choose a period.",
    dataset: dataset === "" && "Choose a dataset.",
    formula: formula?.trim() === "" && "Write a formula, such as max(day).",
  };
}

function ofPart(part: Step | Trigger): Gaps {
  switch (part.type) {
    case "build":
      return { targets: !part.all && !part.targets.length && "Choose what to build." };
    case "propagate":
      return { node: !part.node && "Choose where to start." };
    case "run_scenario":
      return { scenario: !part.scenario && "Choose a scenario." };
    case "set_variables":
      return within("variables", part.variables, ofAssignment);
    case "schedule":
      return { cron: !part.cron.trim() && "Write a schedule, such as 0 6 * * *." };
    case "source":
      return { sources: !part.sources.length && "Choose a source to watch." };
    default:
      return {};
  }
}

function within<T>(path: string, list: T[], gapsOf: (each: T) => Gaps): Gaps {
  const entries = list.flatMap((each, index) =>
    Object.entries(gapsOf(each)).map(([field, gap]) => [`${path}.${index}.${field}`, gap]),
  );
  return Object.fromEntries(entries);
}

/** The fields that are yet to be filled in. The server would tell of these one at a time. */
export function unfinished({ steps, triggers }: Draft): Fault[] {
  const gaps = { ...within("steps", steps, ofPart), ...within("triggers", triggers, ofPart) };
  return Object.entries(gaps).flatMap(([field, message]) => (message ? { field, message } : []));
}
