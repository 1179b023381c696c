/** Every type of step, in the groups in which they are offered. */
import type { Column } from "../../api/types";
import type { Kinds, Step, StepKind, StepType } from "./kind";
import { COLUMN_STEPS } from "./steps/columns";
import { DATE_STEPS } from "./steps/dates";
import { NUMBER_STEPS } from "./steps/numbers";
import { RESHAPING_STEPS } from "./steps/reshaping";
import { ROW_STEPS } from "./steps/rows";
import { TEXT_STEPS } from "./steps/text";
import { VALUE_STEPS } from "./steps/values";

export const GROUPS = {
  Columns: COLUMN_STEPS,
  Values: VALUE_STEPS,
  Rows: ROW_STEPS,
  Text: TEXT_STEPS,
  Numbers: NUMBER_STEPS,
  Dates: DATE_STEPS,
  Reshaping: RESHAPING_STEPS,
};

const KINDS: Kinds = {
  ...COLUMN_STEPS,
  ...VALUE_STEPS,
  ...ROW_STEPS,
  ...TEXT_STEPS,
  ...NUMBER_STEPS,
  ...DATE_STEPS,
  ...RESHAPING_STEPS,
};

export const STEP_TYPES = Object.keys(KINDS) as StepType[];

export function kindOf({ type }: { type: StepType }) {
  return KINDS[type] as unknown as StepKind<Step>;
}

function freeName(name: string, names: string[]): string {
  const taken = new Set(names.map((each) => each.toLowerCase()));
  let free = name;
  for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${name}_${number}`;
  return free;
}

export function newStep(type: StepType, taken: string[]): Step {
  const step = { type, enabled: true, ...kindOf({ type }).initial } as Step;
  return "output" in step && step.output ? { ...step, output: freeName(step.output, taken) } : step;
}

export function stepFor(type: StepType, columns: Column[], column: Column, values: string[]): Step {
  const step = newStep(
    type,
    columns.map((each) => each.name),
  );
  const usual = "columns" in step ? { columns: [column.name] } : { column: column.name };
  return { ...step, ...(kindOf(step).forColumn?.(column, values) ?? usual) } as Step;
}
