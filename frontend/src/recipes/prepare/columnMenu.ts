/** The steps that a column's header offers. */
import type { Action } from "../../actions/actions";
import type { Column } from "../../api/types";
import { kindOf, STEP_TYPES, stepFor } from "./catalogue";
import type { Step, StepType } from "./kind";
import type { StepEdits } from "./store";
import { spelled, TYPES } from "./TypeSelect";

/** The other steps that suit the column are under "More". */
const BY_TYPE: StepType[] = [
  ...(["trim", "change_case", "find_replace", "split_column", "extract_pattern"] as const),
  ...(["parse_numbers", "parse_date", "round", "bin", "clip"] as const),
  ...(["date_parts", "truncate_date", "format_date", "date_difference"] as const),
];
const FOR_NESTED: StepType[] = ["unnest_json", "split_into_rows"];
const FOR_ALL: StepType[] = ["filter_rows", "fill_empty", "map_values", "formula"];

interface Place {
  steps: Step[];
  /** Where the new step goes. */
  index: number;
  columns: Column[];
  edits: StepEdits;
}

export function columnMenu(column: Column, values: string[], place: Place): Action[][] {
  const { steps, index, columns, edits } = place;
  const made = (type: StepType) => stepFor(type, columns, column, values);

  function add(type: StepType, form = true) {
    const last = steps[index - 1];
    const extended = last?.type === type && last.enabled && kindOf(last).extended?.(last, column);
    if (extended) edits.replace(index - 1, extended, form);
    else edits.insert(index, made(type), form);
  }

  const entries = (types: StepType[]): Action[] =>
    types
      .filter((type) => kindOf({ type }).takes?.fits(column) ?? true)
      .map((type) => ({ label: kindOf({ type }).label, run: () => add(type) }));
  const retypings = Object.entries(TYPES)
    .filter(([kind]) => kind !== column.type)
    .map(([kind, label]) => ({
      label,
      run: () => edits.insert(index, { ...made("change_type"), to: spelled(kind) } as Step, true),
    }));
  const special = /^(list|struct|map)/.test(column.type) ? FOR_NESTED : BY_TYPE;
  const named = ["rename_columns", "delete_columns", "change_type", ...special, ...FOR_ALL];
  return [
    [
      { label: "Rename", run: () => add("rename_columns") },
      { label: "Delete", run: () => add("delete_columns", false) },
      { label: "Change type", children: retypings },
    ],
    entries(special),
    entries(FOR_ALL),
    [{ label: "More", children: entries(STEP_TYPES.filter((type) => !named.includes(type))) }],
  ].filter((group) => group.length);
}
