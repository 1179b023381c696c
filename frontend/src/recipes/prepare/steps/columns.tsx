import type { Kinds } from "../kind";
import { name, names, say } from "../words";

const POSITIONS = {
  first: "To the start",
  last: "To the end",
  before: "Before a column",
  after: "After a column",
};

export const COLUMN_STEPS = {
  keep_columns: {
    label: "Keep columns",
    hint: "Drop all other columns, and any that the input gains later",
    also: "select only",
    initial: { columns: [] },
    summary: (step) => say`Keep only ${names(step.columns)}`,
    form: (f) => [f.columns("columns"), f.note("They keep their order. Move columns changes it.")],
  },
  delete_columns: {
    label: "Delete columns",
    hint: "All other columns stay, and any that the input gains later",
    also: "drop remove",
    initial: { columns: [] },
    extended: (step, { name }) => ({ ...step, columns: [...new Set([...step.columns, name])] }),
    summary: (step) => say`Delete ${names(step.columns)}`,
    form: (f) => [f.columns("columns")],
  },
  rename_columns: {
    label: "Rename columns",
    hint: "Give one or several columns new names",
    initial: { renames: [{ column: "", to: "" }] },
    forColumn: ({ name }) => ({ renames: [{ column: name, to: name }] }),
    extended: (step, { name }) =>
      step.renames.some((each) => each.to === name || each.column === name)
        ? undefined
        : { ...step, renames: [...step.renames, { column: name, to: name }] },
    summary: ({ renames: [first, ...others] }) => {
      const more = others.length > 0 && `, and ${others.length} more`;
      return say`Rename ${name(first?.column ?? "")} to ${name(first?.to ?? "")}${more}`;
    },
    form: (f, step) => [
      f.list("renames", { noun: "column", blank: { column: "", to: "" } }, (row, each, index) => [
        [
          row.column("column"),
          row.word("to"),
          row.text("to", "New name", {
            example: "New name",
            wanted: !each.to || (each.to === each.column && index === step.renames.length - 1),
          }),
        ],
      ]),
    ],
    changes: (step) => step.renames.map((each) => each.to),
  },
  copy_column: {
    label: "Copy column",
    hint: "Make a second column with the same values",
    also: "duplicate",
    initial: { column: "", output: "" },
    summary: ({ column, output }) =>
      say`Copy ${name(column)} to ${name(output || (column && `${column}_copy`))}`,
    form: (f, step) => [f.column("column"), f.output("output", `${step.column || "column"}_copy`)],
    changes: (step) => [step.output],
  },
  reorder_columns: {
    label: "Move columns",
    hint: "To the start, to the end, or beside another column",
    also: "reorder order arrange",
    initial: { columns: [], position: "first", anchor: "" },
    summary: ({ columns, position, anchor }) =>
      position === "first" || position === "last"
        ? say`Move ${names(columns)} ${POSITIONS[position].toLowerCase()}`
        : say`Move ${names(columns)} ${position} ${name(anchor)}`,
    form: (f, { position }) => [
      f.columns("columns", "Columns, in their new order"),
      [
        f.choice("position", "Where", POSITIONS),
        (position === "before" || position === "after") && f.column("anchor", "That column"),
      ],
    ],
    changes: (step) => step.columns,
  },
} satisfies Partial<Kinds>;
