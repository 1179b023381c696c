/** Which dependency functions fit where, as in core/partitions/mapping.py, and their plain words. */
import type { Input, Recipe, Schemas } from "../api/types";
import { type Dimension, PERIODS } from "../settings/dimensions";

export type Dependency = Schemas["Dependency"];
export type Dependencies = Recipe["dependencies"];
export type FunctionName = Dependency["function"];

const ON_TIME = ["since_week_start", "since_month_start", "whole_month", "time_range"];

/** An item has one time dimension at most, so that one corresponds whatever its name. */
export function counterpart(dimension: Dimension, output: Dimension[]): Dimension | undefined {
  return output.find((each) =>
    dimension.period ? each.period : !each.period && each.name === dimension.name,
  );
}

export function defaultFunction(dimension: Dimension, output: Dimension[]): FunctionName {
  return counterpart(dimension, output) ? "equals" : "all_available";
}

function fits(name: FunctionName, dimension: Dimension, output: Dimension[]): boolean {
  if (name === "equals") return !!counterpart(dimension, output);
  return !!dimension.period || !ON_TIME.includes(name);
}

/** Without those whose input or dimension has gone, and those that no longer fit. */
export function fitting(
  dependencies: Dependencies,
  inputs: Input[],
  dimensionsOf: (item: string) => Dimension[],
  output: Dimension[],
): Dependencies {
  const kept: Dependencies = {};
  for (const { item } of inputs) {
    for (const dimension of dimensionsOf(item)) {
      const given = dependencyOf(dependencies, item, dimension);
      if (given && fits(given.function, dimension, output)) {
        kept[item] = { ...kept[item], [dimension.name]: given };
      }
    }
  }
  return kept;
}

export function dependencyOf(dependencies: Dependencies, item: string, { name }: Dimension) {
  const given = dependencies[item] ?? {};
  return Object.hasOwn(given, name) ? given[name] : undefined;
}

function sameInWords(dimension: Dimension, target: Dimension | undefined): string {
  const [own, other] = [dimension.period, target?.period];
  if (!own || !other || own === other) return `The same ${own ?? dimension.name}`;
  return PERIODS.indexOf(own) > PERIODS.indexOf(other)
    ? `All ${own}s of that ${other}`
    : `The ${own} of that ${other}`;
}

/** Those worth offering, and the one that is `chosen`. */
export function functionsFor(dimension: Dimension, output: Dimension[], chosen: FunctionName) {
  const target = counterpart(dimension, output);
  const now = target ? `the ${target.period} being built` : "now";
  const words: Record<FunctionName, [string, string]> = {
    equals: [sameInWords(dimension, target), "Follows the partition being built"],
    since_week_start: ["The week so far", `From Monday up to ${now}`],
    since_month_start: ["The month so far", `From the first of the month up to ${now}`],
    whole_month: ["The whole month", "From its first day to its last"],
    time_range: ["A range of time", "Such as the last seven days, or all since a date"],
    values: ["Fixed values", "Always those that you name"],
    latest_available: [
      "The latest available",
      dimension.period ? "Only the newest partition" : "Only the value that sorts last",
    ],
    all_available: ["All available", "All that exist or can be built"],
    python: ["What a Python function returns", "For any other rule"],
  };
  const long = dimension.period === "year" || dimension.period === "month";
  const pointless = (name: string) => long && /^(since|whole)_/.test(name);
  return (Object.keys(words) as FunctionName[])
    .filter((name) => name === chosen || (fits(name, dimension, output) && !pointless(name)))
    .map((value) => ({ value, label: words[value][0], hint: words[value][1] }));
}

function sampleCode(dimension: Dimension, output: Dimension[]): string {
  const target = counterpart(dimension, output);
  if (dimension.period === "day" && target?.period === "day") {
    return `from datetime import date, timedelta

def reads(partition):
    day = date.fromisoformat(partition["${target.name}"])
    return [day - timedelta(days=7), day]
`;
  }
  const copied = target?.period === dimension.period ? `partition["${target.name}"]` : "";
  return `def reads(partition):\n    return [${copied}]\n`;
}

export function newDependency(
  name: FunctionName,
  dimension: Dimension,
  output: Dimension[],
): Dependency {
  const blank = { function: name, from: null, to: null, values: null, code: null };
  if (name === "time_range") {
    const back = { year: 1, month: 2, day: 6, hour: 23 };
    const unit = counterpart(dimension, output)?.period ?? dimension.period ?? "day";
    return { ...blank, from: `${back[unit]} ${unit}s`, to: `0 ${unit}s` };
  }
  if (name === "values") return { ...blank, values: "" };
  return name === "python" ? { ...blank, code: sampleCode(dimension, output) } : blank;
}

/** Its number is empty while it is being typed. Gives nothing for a fixed start. */
export function offsetOf(text: string) {
  const match = /^\s*(-?\d*)\s*(hour|day|week|month|year)s?\s*$/.exec(text);
  return match && { back: match[1] as string, unit: match[2] as string };
}

const allOf = (dependencies: Dependencies) =>
  Object.values(dependencies).flatMap((each) => Object.values(each));

export const hasCode = (dependencies: Dependencies) =>
  allOf(dependencies).some((each) => each.function === "python");

export function unfinishedDependency(dependencies: Dependencies): string | undefined {
  for (const { from, to, values } of allOf(dependencies)) {
    if (values?.trim() === "") return "Choose the values to read.";
    if (from === null || to === null) continue;
    if ([from, to].some((end) => /^-?$/.test(offsetOf(end)?.back ?? "0"))) {
      return "Enter a number for each end of the range.";
    }
    if (!offsetOf(from) && !/^\s*\d{4}(-\d\d){0,3}\s*$/.test(from)) {
      return "Enter the start of the range, like 2025-01-31.";
    }
  }
  return undefined;
}
