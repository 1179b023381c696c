import type { Schemas } from "../../../api/types";
import { count } from "../../../shell/format";
import { BLANK_CONDITION } from "../../ConditionList";
import { quoted } from "../../sqlLanguage";
import type { Fields, Layout } from "../fields";
import { itsColumns, itsOutput, type Kinds } from "../kind";
import { MappingsField } from "../MappingsField";
import { code, conditions, into, name, names, say, value } from "../words";

type Outcome = Schemas["Outcome"];

const OUTCOME: Outcome = { source: "value", value: null, column: "", formula: "" };
// biome-ignore lint/suspicious/noThenProperty: the setting has this name, and is no function
const BRANCH: Schemas["IfBranch"] = { match: "all", conditions: [BLANK_CONDITION], then: OUTCOME };

const FILLINGS = {
  value: "A value",
  previous: "The previous row's value",
  next: "The next row's value",
  mean: "The mean",
  median: "The median",
  mode: "The commonest value",
  min: "The minimum",
  max: "The maximum",
};

function outcome(f: Fields<Outcome>, label: string): Layout {
  const { source } = f.bound.value;
  const sources = { value: "the value", column: "the column", formula: "a formula" };
  return [
    [
      f.word(label),
      f.choice("source", `${label}: kind`, sources),
      source === "value" && f.given("value", `${label}: value`, { blank: "Empty" }),
      source === "column" && f.column("column", `${label}: column`),
    ],
    source === "formula" && f.formula("formula", `${label}: formula`),
  ];
}

export const VALUE_STEPS = {
  formula: {
    label: "Formula",
    hint: "Compute a column from the others",
    also: "calculate expression sql new add",
    initial: { formula: "", output: "new_column" },
    forColumn: ({ name }) => ({ formula: quoted(name) }),
    summary: (step) => say`Set ${name(step.output)} to ${code(step.formula)}`,
    form: (f) => [f.formula("formula"), f.output("output")],
    changes: itsOutput,
  },
  change_type: {
    label: "Change type",
    hint: "Make text a number, a number text, and so on",
    also: "cast convert integer decimal boolean string",
    initial: { columns: [], to: "", on_misfit: "fail" },
    summary: (step) => say`Change ${names(step.columns)} to ${step.to || "…"}`,
    form: (f) => [f.columns("columns"), f.type("to", "New type"), f.onMisfit()],
    changes: itsColumns,
  },
  if_then_else: {
    label: "If, then, else",
    hint: "The first case that holds gives the value",
    also: "case when conditional rule",
    initial: { branches: [BRANCH], otherwise: OUTCOME, output: "new_column", output_type: "" },
    forColumn: ({ name }) => ({
      branches: [{ ...BRANCH, conditions: [{ ...BLANK_CONDITION, column: name }] }],
    }),
    summary: ({ output, branches }) =>
      branches.length === 1 && branches[0]
        ? say`Set ${name(output)} by whether ${conditions(branches[0])}`
        : say`Set ${name(output)} by ${count(branches.length, "case")}`,
    form: (f) => [
      f.list("branches", { noun: "case", blank: BRANCH, boxed: true }, (branch, _, index) => [
        branch.conditions(index ? "Else if" : "If"),
        ...outcome(branch.within("then"), "Then"),
      ]),
      ...outcome(f.within("otherwise"), "Else"),
      f.output("output"),
      f.type("output_type", "Type of the result", { blank: "Automatic" }),
    ],
    changes: itsOutput,
  },
  map_values: {
    label: "Map values",
    hint: "Give each of a column's values a new one",
    also: "recode translate replace lookup missing null",
    initial: {
      column: "",
      mappings: [{ value: null, to: null }],
      ignore_case: false,
      others: "keep",
      other_value: null,
      output: "",
      output_type: "",
    },
    summary: ({ column, mappings, output }) => {
      const changed = mappings.filter((each) => each.value !== each.to);
      const [only] = changed;
      const shown = (given: Outcome["value"]) => (given === null ? "empty" : value(given));
      return only && changed.length === 1
        ? say`Map ${shown(only.value)} to ${shown(only.to)} in ${name(column)}${into(output)}`
        : say`Map ${changed.length || "the"} values of ${name(column)}${into(output)}`;
    },
    form: (f, step) => [
      f.column("column"),
      <MappingsField key="mappings" fields={f} />,
      f.typeOf(step.column) === "string" && f.check("ignore_case", "Ignore case"),
      [
        f.choice("others", "Other values", {
          keep: "Stay as they are",
          set_null: "Become empty",
          value: "Become one value",
        }),
        step.others === "value" && f.given("other_value", "That value"),
      ],
      f.output("output", "The same column"),
      f.type("output_type", "Type of the result", { blank: "Automatic" }),
    ],
    changes: itsOutput,
  },
  fill_empty: {
    label: "Fill empty cells",
    hint: "With a value, a statistic or the row before",
    also: "null missing impute mean median down blank",
    initial: { columns: [], method: "value", value: null, group_by: [] },
    summary: (step) => {
      const filling =
        step.method === "value" ? value(step.value) : FILLINGS[step.method].toLowerCase();
      const groups = step.method !== "value" && step.group_by.length > 0;
      return say`Fill empty ${names(step.columns)} with ${filling}${groups && say` per ${names(step.group_by)}`}`;
    },
    form: (f, { method }) => [
      f.columns("columns"),
      [f.choice("method", "Fill with", FILLINGS), method === "value" && f.given("value", "Value")],
      method !== "value" && f.columns("group_by", "Within groups of", { blank: "No groups" }),
    ],
    changes: itsColumns,
  },
  coalesce: {
    label: "First filled column",
    hint: "Take the first of several columns that is not empty",
    also: "coalesce null missing merge",
    initial: { columns: [], fallback: null, output: "first_filled" },
    summary: (step) => say`Set ${name(step.output)} to the first filled of ${names(step.columns)}`,
    form: (f) => [
      f.columns("columns", "Columns, in order"),
      f.given("fallback", "If all are empty", { blank: "Leave it empty" }),
      f.output("output"),
    ],
    changes: itsOutput,
  },
} satisfies Partial<Kinds>;
