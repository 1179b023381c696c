/** The steps that a column's header offers. */
import type { Action } from "../../actions/actions";
import type { Column } from "../../api/types";
import { kindOf, STEP_TYPES, stepFor } from "./catalogue";
import type { Step, StepType } from "./kind";
import type { StepEdits } from "./store";
import { spelled, TYPES } from "./TypeSelect";

/** The first few that suit a column are at hand. All others that do are under "More". */
const BY_TYPE: StepType[] = [
  ...(["find_replace", "trim", "change_case", "split_column", "extract_pattern"] as const),
  ...(["round", "bin", "clip"] as const),
  ...(["date_parts", "truncate_date", "format_date", "date_difference"] as const),
];
const MOST_AT_HAND = 5;
const FOR_NESTED: StepType[] = ["unnest_json", "split_into_rows"];
const FOR_ALL: StepType[] = ["filter_rows", "fill_empty", "map_values", "formula"];

/** The step that would read this text as what it looks like. */
function readerOf(values: string[]): StepType[] {
  const often = (pattern: RegExp) =>
    values.filter((each) => pattern.test(each)).length > values.length / 4;
  if (often(/^\s*\{/)) return ["unnest_json"];
  if (often(/^\s*\[/)) return ["split_into_rows"];
  if (often(/\d+([-/.])\d+\1\d|\d,? \d{4}$|^\d+ \p{L}+ \d{4}/u)) return ["parse_date"];
  return often(/^[^\p{L}\d]{0,3}\d[\d\s.,']*\D{0,4}$/u) ? ["parse_numbers"] : [];
}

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

  const suits = (type: StepType) => kindOf({ type }).takes?.fits(column) ?? true;
  const entries = (types: StepType[]): Action[] =>
    types.filter(suits).map((type) => ({ label: kindOf({ type }).label, run: () => add(type) }));
  const retypings = Object.entries(TYPES)
    .filter(([kind]) => kind !== column.type)
    .map(([kind, label]) => ({
      label,
      run: () => edits.insert(index, { ...made("change_type"), to: spelled(kind) } as Step, true),
    }));
  const likely = /^(list|struct|map)/.test(column.type)
    ? FOR_NESTED
    : [...readerOf(values), ...BY_TYPE];
  const special = likely.filter(suits).slice(0, MOST_AT_HAND);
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
