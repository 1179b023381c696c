/** A chart's settings: those in the URL, and a sensible choice for the rest. */
import type { Column, Schemas } from "../api/types";
import { isNumeric } from "../recipes/form";
import type { Row } from "./Grid";

export type Chart = Required<Schemas["ChartSettingsRequest"]>;

export const KINDS = { bar: "Bar", line: "Line", scatter: "Scatter" };
export const AGGREGATES = {
  count: "Number of rows",
  sum: "Sum",
  mean: "Mean",
  min: "Minimum",
  max: "Maximum",
};
export const PERIODS = {
  minute: "Minute",
  hour: "Hour",
  day: "Day",
  week: "Week",
  month: "Month",
  year: "Year",
};

export const isDated = (column?: Column) => /^(date|timestamp)/.test(column?.type ?? "");
const isMeasurable = (column: Column) => isNumeric(column) || /^(date|time)/.test(column.type);
const isKey = ({ name }: Column) => /(^|[\s_])id$|key$/i.test(name) || /[a-z]I[dD]$/.test(name);

export const acrossChoices = (columns: Column[], type: Chart["type"]) =>
  type === "scatter" ? columns.filter(isMeasurable) : columns;

function oneOf<T extends object>(choices: T, given: string | null) {
  return given && Object.hasOwn(choices, given) ? (given as keyof T) : undefined;
}

/** `sample` tells which columns have few values. */
export function chartOf(params: URLSearchParams, columns: Column[], sample: Row[]): Chart {
  const type = oneOf(KINDS, params.get("chart")) ?? "bar";
  const numbers = columns.filter(isNumeric).sort((a, b) => +isKey(a) - +isKey(b));
  const few = columns.filter((_, index) => {
    const { size } = new Set(sample.map((row) => row[index]));
    return size > 1 && size <= 30 && size < sample.length;
  });
  const isText = (column: Column) => column.type === "string";
  const datedText = columns.filter((_, index) => /^\d{4}-\d\d/.test(sample[0]?.[index] ?? ""));
  const [first] = {
    bar: [...few.filter(isText), ...few, ...columns.filter(isText), ...columns],
    line: [...columns.filter(isDated), ...datedText, ...columns.filter(isMeasurable), ...columns],
    scatter: [...numbers.slice(1), ...columns.filter(isDated), ...numbers],
  }[type];
  const x = params.get("x") ?? first?.name ?? "";
  const measure = numbers.find((each) => each.name !== x);
  const usual = type === "line" && measure && !isKey(measure) ? "sum" : "count";
  const aggregate = oneOf(AGGREGATES, params.get("aggregate")) ?? usual;
  const dated = type !== "scatter" && isDated(columns.find((each) => each.name === x));
  return {
    type,
    x,
    y:
      type === "scatter" || aggregate !== "count"
        ? (params.get("y") ?? (measure ?? numbers[0])?.name ?? "")
        : null,
    aggregate,
    period: (dated && oneOf(PERIODS, params.get("period"))) || null,
  };
}

export function measureLabel({ type, aggregate, y }: Chart): string {
  if (type === "scatter") return y ?? "";
  return aggregate === "count" ? AGGREGATES.count : `${AGGREGATES[aggregate]} of ${y}`;
}
