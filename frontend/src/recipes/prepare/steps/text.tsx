import { itsColumns, itsOutput, type Kinds, TEXT } from "../kind";
import { code, name, names, say, value } from "../words";

const CASES = {
  lower: "lower case",
  upper: "UPPER CASE",
  title: "Title Case",
  sentence: "Sentence case",
};
export const PATTERN = "A regular expression";

const PATTERNS = new Map([
  ["^(\\S+)", "The first word"],
  ["(\\S+)$", "The last word"],
  ["(\\d+)", "Digits"],
  ["(-?\\d+(?:\\.\\d+)?)", "A number"],
  ["\\((.*?)\\)", "What is in brackets"],
  ["@([\\w.-]+)", "An email's domain"],
]);

/** The name of each group that captures, blank if it has none. The whole match counts as one. */
function groupsOf(pattern: string): string[] {
  const plain = pattern
    .replace(/\\Q.*?(\\E|$)|\\./gs, "_")
    .replace(/\[\^?\]?(\[:\w+:\]|[^\]])*\]/g, "_");
  const groups = [...plain.matchAll(/\((?!\?)|\(\?P?<(\w+)>/g)].map((each) => each[1] ?? "");
  return groups.length ? groups : [""];
}

export const TEXT_STEPS = {
  trim: {
    label: "Trim",
    hint: "Remove spaces or other characters around text",
    also: "strip whitespace clean",
    takes: TEXT,
    initial: { columns: [], side: "both", characters: "", collapse_spaces: false },
    summary: ({ columns, characters }) =>
      say`Trim ${characters ? value(characters) : "spaces"} from ${names(columns)}`,
    form: (f) => [
      f.columns("columns"),
      [
        f.choice("side", "From", { both: "Both ends", start: "The start", end: "The end" }),
        f.text("characters", "Characters", { blank: "White space" }),
      ],
      f.check("collapse_spaces", "Make several spaces within the text one"),
    ],
    changes: itsColumns,
  },
  change_case: {
    label: "Change case",
    hint: "To lower, upper, title or sentence case",
    also: "lowercase uppercase capitalize capitalise",
    takes: TEXT,
    initial: { columns: [], case: "lower" },
    summary: (step) => say`Put ${names(step.columns)} in ${step.case} case`,
    form: (f) => [f.columns("columns"), f.choice("case", "Case", CASES)],
    changes: itsColumns,
  },
  find_replace: {
    label: "Find and replace",
    hint: "Replace a text or a pattern wherever it occurs",
    also: "substitute regex remove missing null na n/a",
    takes: TEXT,
    initial: { columns: [], mode: "text", find: "", replacement: "", ignore_case: false },
    summary: ({ columns, mode, find, replacement }) => {
      const found = mode === "pattern" ? code(find) : value(find);
      if (mode === "whole_cell" && find && !replacement)
        return say`Read ${found} as no value in ${names(columns)}`;
      return replacement || !find
        ? say`Replace ${found} with ${value(replacement)} in ${names(columns)}`
        : say`Remove ${found} from ${names(columns)}`;
    },
    form: (f, { mode }) => [
      f.columns("columns"),
      f.choice("mode", "Look for", {
        text: "A text, anywhere in the cell",
        whole_cell: "A whole cell",
        pattern: PATTERN,
      }),
      [
        f.text("find", "Find", { code: mode === "pattern" }),
        f.text("replacement", "Replace with", {
          blank: mode === "whole_cell" ? "No value (null)" : "Nothing",
          description: mode === "pattern" && "\\1 is the first group",
        }),
      ],
      f.check("ignore_case", "Ignore case"),
    ],
    changes: itsColumns,
  },
  split_column: {
    label: "Split into columns",
    hint: "Cut text at a separator, with a column for each part",
    also: "delimiter",
    takes: TEXT,
    initial: { column: "", mode: "text", separator: "", outputs: ["", ""], rest: "keep" },
    summary: ({ column, mode, separator, outputs }) =>
      say`Split ${name(column)} at ${(mode === "pattern" ? code : value)(separator)} into ${outputs.length} columns`,
    form: (f, { column, mode }) => [
      f.column("column"),
      [
        f.choice("mode", "Split at", { text: "A text", pattern: PATTERN }),
        f.text("separator", "Separator", { code: mode === "pattern" }),
      ],
      f.texts("outputs", { label: "New columns", noun: "part" }, (number) => ({
        blank: `${column || "column"}_${number}`,
      })),
      f.choice("rest", "Further parts", { keep: "Stay in the last column", drop: "Are dropped" }),
    ],
    changes: (step) => step.outputs,
  },
  extract_pattern: {
    label: "Extract by pattern",
    hint: "Each (group) of a regular expression gives a column",
    also: "regex match word",
    takes: TEXT,
    initial: { column: "", pattern: "", outputs: [], ignore_case: false, all_matches: false },
    summary: ({ column, pattern, outputs }) =>
      say`Extract ${outputs.length && outputs.every(Boolean) ? names(outputs) : code(pattern)} from ${name(column)}`,
    form: (f, { column, pattern }) => [
      f.column("column"),
      f
        .adjusting((next) => ({
          ...next,
          outputs: next.outputs.slice(0, groupsOf(next.pattern).length),
        }))
        .text("pattern", "Pattern", { code: true, offers: PATTERNS }),
      ...groupsOf(pattern).map((group, index, { length }) => [
        f.word(length > 1 ? `Group ${index + 1} as` : "New column"),
        f.textAt(
          "outputs",
          index,
          `New column ${index + 1}`,
          { blank: group || `${column || "column"}_${index + 1}` },
          length,
        ),
      ]),
      f.check("ignore_case", "Ignore case"),
      f.check("all_matches", "Give a list of all matches, not just the first"),
    ],
    changes: (step) => step.outputs,
  },
  concatenate: {
    label: "Concatenate",
    hint: "Join several columns into one text",
    also: "combine merge",
    initial: { columns: [], separator: " ", skip_empty: true, output: "joined" },
    summary: (step) => say`Join ${names(step.columns)} into ${name(step.output)}`,
    form: (f) => [
      f.columns("columns", "Columns, in order"),
      [f.text("separator", "Separator", { blank: "None" }), f.output("output")],
      f.check("skip_empty", "Skip empty cells"),
    ],
    changes: itsOutput,
  },
} satisfies Partial<Kinds>;
