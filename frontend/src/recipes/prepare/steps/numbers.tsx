import { scalarText } from "../../../api/exact";
import type { Scalar } from "../../../api/types";
import { count } from "../../../shell/format";
import { itsColumns, type Kinds, NUMBERS, TEXT } from "../kind";
import { name, names, say, value } from "../words";

const ROUNDINGS = {
  nearest: "To the nearest",
  half_even: "Nearest, halves to even",
  down: "Down",
  up: "Up",
  toward_zero: "Toward zero",
};

function precision(digits: Scalar): string {
  const number = Number(scalarText(digits) || Number.NaN);
  if (!Number.isInteger(number) || number < -9) return `${scalarText(digits) || "…"} decimals`;
  if (number < 0) return `multiples of ${10 ** -number}`;
  return number ? count(number, "decimal") : "whole numbers";
}

function rangesOf(edges: Scalar[]): string[] {
  const texts = edges.map(scalarText);
  const from = texts.map((edge, at) =>
    at + 1 < texts.length ? `${edge} to under ${texts[at + 1]}` : `${edge} and over`,
  );
  return texts.length ? [`Under ${texts[0]}`, ...from] : [];
}

export const NUMBER_STEPS = {
  parse_numbers: {
    label: "Parse numbers",
    hint: "Read text such as $1,234.50 or 1 234,50 kg as numbers",
    also: "currency convert money",
    takes: TEXT,
    initial: { columns: [], decimal_mark: ".", ignore: [], to: "float", on_misfit: "fail" },
    summary: (step) => say`Read ${names(step.columns)} as numbers`,
    form: (f) => [
      f.columns("columns"),
      f.choice("decimal_mark", "Decimal mark", {
        ".": "A point, as in 1,234.50",
        ",": "A comma, as in 1.234,50",
      }),
      f.tags("ignore", "Words to ignore", { blank: "Such as EUR or kg. Press Enter after each" }),
      f.type("to", "New type", { numbers: true }),
      f.onMisfit(),
    ],
    changes: itsColumns,
  },
  round: {
    label: "Round",
    hint: "To a number of decimals, or to tens or hundreds",
    also: "floor ceiling",
    takes: NUMBERS,
    initial: { columns: [], digits: 0, mode: "nearest" },
    summary: ({ columns, digits, mode }) => {
      const way = mode === "nearest" || mode === "half_even" ? "" : ROUNDINGS[mode].toLowerCase();
      return say`Round ${names(columns)} ${way} to ${precision(digits)}`;
    },
    form: (f) => [
      f.columns("columns"),
      [
        f.given("digits", "Decimals", { description: "-2 rounds to hundreds", wanted: true }),
        f.choice("mode", "Direction", ROUNDINGS),
      ],
    ],
    changes: itsColumns,
  },
  bin: {
    label: "Bin",
    hint: "Sort numbers into ranges",
    also: "bucket band discretize histogram",
    takes: NUMBERS,
    initial: {
      column: "",
      method: "width",
      width: null,
      origin: 0,
      edges: [],
      labels: [],
      result: "label",
      output: "",
    },
    summary: ({ column, method, width, edges }) =>
      method === "width"
        ? say`Put ${name(column)} in bins of ${value(width)}`
        : say`Put ${name(column)} in bins at ${edges.map(scalarText).join(", ") || "…"}`,
    form: (f, { column, method, edges, result }) => [
      f.column("column"),
      [
        f.choice("method", "Bins", { width: "Of equal width", edges: "Between given edges" }),
        f.choice("result", "Give", { label: "The bin's label", lower_bound: "Its lower bound" }),
      ],
      method === "width" && [f.given("width", "Width"), f.given("origin", "One bin starts at")],
      method === "edges" &&
        f
          .adjusting((next) => {
            const label = (_: string, at: number) => next.labels[at] ?? "";
            return { ...next, labels: next.labels.length ? rangesOf(next.edges).map(label) : [] };
          })
          .tags("edges", "Edges, in rising order"),
      ...(method === "edges" && result === "label" ? rangesOf(edges) : []).map(
        (range, index, { length }) => [
          f.word(range, true),
          f.textAt("labels", index, `Label for ${range}`, { blank: "Label (optional)" }, length),
        ],
      ),
      f.output("output", `${column || "column"}_bin`),
    ],
    changes: (step) => [step.output],
  },
  clip: {
    label: "Clip",
    hint: "Keep numbers between a minimum and a maximum",
    also: "limit cap clamp outliers",
    takes: NUMBERS,
    initial: { columns: [], min: null, max: null, outside: "clip" },
    summary: ({ columns, min, max, outside }) => {
      const bounds = [min !== null && `below ${value(min)}`, max !== null && `above ${value(max)}`];
      const verb = outside === "clip" ? "Clip" : "Empty";
      return say`${verb} ${names(columns)} ${bounds.filter(Boolean).join(" or ") || "at …"}`;
    },
    form: (f) => [
      f.columns("columns"),
      [
        f.given("min", "Minimum", { blank: "None", wanted: true }),
        f.given("max", "Maximum", { blank: "None" }),
      ],
      f.choice("outside", "A value beyond them", {
        clip: "Becomes the minimum or maximum",
        set_null: "Becomes empty",
      }),
    ],
    changes: itsColumns,
  },
} satisfies Partial<Kinds>;
