import { count } from "../../../shell/format";
import { BLANK_PIVOT } from "../../PivotFields";
import { JsonFieldsField } from "../JsonFieldsField";
import { itsOutput, type Kinds } from "../kind";
import { PivotStepFields } from "../PivotStepFields";
import { code, name, names, say, value } from "../words";
import { PATTERN } from "./text";

export const RESHAPING_STEPS = {
  unpivot: {
    label: "Unpivot",
    hint: "Turn columns into rows of a name and a value",
    also: "melt fold long",
    initial: {
      columns: [],
      all_but: false,
      name_output: "name",
      value_output: "value",
      drop_empty: false,
    },
    summary: (step) => say`Turn ${step.all_but && "all but "}${names(step.columns)} into rows`,
    form: (f, step) => [
      f.columns("columns", step.all_but ? "Columns that stay" : "Columns that become rows"),
      f.check("all_but", "Unpivot all but these, and any that are added later"),
      [f.text("name_output", "Column for names"), f.text("value_output", "Column for values")],
      f.check("drop_empty", "Make no row for an empty cell"),
    ],
    changes: (step) => [step.name_output, step.value_output],
  },
  pivot: {
    label: "Pivot",
    hint: "Turn a column's values into columns",
    also: "spread wide crosstab",
    initial: BLANK_PIVOT,
    summary: ({ column, keys }) =>
      say`Pivot ${name(column)} into columns${keys.length > 0 && say`, per ${names(keys)}`}`,
    form: (f) => [<PivotStepFields key="pivot" fields={f} />],
  },
  split_into_rows: {
    label: "Split into rows",
    hint: "A row for each part of a text or a list",
    also: "explode unnest array",
    takes: {
      fits: (column) => /^(string|list)/.test(column.type),
      none: "No such column of text or lists",
    },
    initial: {
      column: "",
      mode: "text",
      separator: ",",
      trim: true,
      drop_empty: false,
      output: "",
    },
    summary: ({ column, mode, separator }) => {
      const usual = mode === "json_array" || (mode === "text" && separator === ",");
      const at = !usual && say` at ${(mode === "pattern" ? code : value)(separator)}`;
      return say`Split ${name(column)} into rows${at}`;
    },
    form: (f, { column, mode }) => {
      const text = !f.typeOf(column).startsWith("list");
      return [
        f.column("column"),
        text && [
          f.choice("mode", "Split at", {
            text: "A text",
            pattern: PATTERN,
            json_array: "A JSON array's items",
          }),
          mode !== "json_array" && f.text("separator", "Separator", { code: mode === "pattern" }),
        ],
        text && f.check("trim", "Remove spaces around each part"),
        f.check("drop_empty", "Make no row for an empty cell or part"),
        f.output("output", "The same column"),
      ];
    },
    changes: itsOutput,
  },
  unnest_json: {
    label: "Unnest JSON",
    hint: "Take fields out of JSON text or a nested column",
    also: "flatten struct object extract",
    takes: {
      fits: (column) => /^(string|struct|map|list)/.test(column.type),
      none: "No such column of text or nested values",
    },
    initial: { column: "", fields: [], keep_column: true, on_misfit: "fail" },
    summary: ({ column, fields }) =>
      say`Take ${fields.length ? count(fields.length, "field") : "the fields"} out of ${name(column)}`,
    form: (f) => [
      f.column("column"),
      <JsonFieldsField key="fields" fields={f} />,
      f.check("keep_column", "Keep the column itself"),
      f.onMisfit(),
    ],
    changes: (step) => step.fields.map((each) => each.output),
  },
} satisfies Partial<Kinds>;
