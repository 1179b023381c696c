import { Checkbox } from "@mantine/core";
import type { Column } from "../../../api/types";
import { BLANK_CONDITION } from "../../ConditionList";
import { itsOutput, type Kinds } from "../kind";
import { conditions, name, names, say } from "../words";

const ACTIONS = { keep: "Keep rows where", remove: "Remove rows where" };

const forColumn = ({ name }: Column) => ({ conditions: [{ ...BLANK_CONDITION, column: name }] });

export const ROW_STEPS = {
  filter_rows: {
    label: "Filter rows",
    hint: "Keep or remove the rows that meet conditions",
    also: "where delete drop",
    initial: { action: "keep", match: "all", conditions: [BLANK_CONDITION] },
    forColumn,
    summary: (step) => say`${ACTIONS[step.action]} ${conditions(step)}`,
    form: (f) => [f.conditions(f.unlabelled().choice("action", "Action", ACTIONS))],
  },
  flag_rows: {
    label: "Flag rows",
    hint: "Add a column that says whether a row meets conditions",
    also: "mark boolean true false",
    initial: { match: "all", conditions: [BLANK_CONDITION], output: "flag" },
    forColumn,
    summary: (step) => say`Set ${name(step.output)} to whether ${conditions(step)}`,
    form: (f) => [f.conditions("True for rows where"), f.output("output")],
    changes: itsOutput,
  },
  remove_empty_rows: {
    label: "Remove empty rows",
    hint: "Drop the rows that lack values",
    also: "null missing blank delete",
    initial: { columns: null, match: "all" },
    summary: ({ columns, match }) => {
      if (columns?.length === 1) return say`Remove rows where ${names(columns)} is empty`;
      if (columns)
        return say`Remove rows where ${match} of ${names(columns)} ${match === "all" ? "are" : "is"} empty`;
      return match === "all" ? "Remove rows that are all empty" : "Remove rows with an empty cell";
    },
    form: (f, { columns }) => [
      <Checkbox
        key="all"
        label="Look at all columns, and any that are added later"
        checked={columns === null}
        onChange={(event) => f.set({ columns: event.target.checked ? null : [] })}
      />,
      columns && f.columns("columns"),
      columns?.length !== 1 &&
        f.choice("match", "Remove a row if", {
          all: "All of these cells are empty",
          any: "Any of these cells is empty",
        }),
    ],
  },
} satisfies Partial<Kinds>;
