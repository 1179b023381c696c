/** The types of step, and what a new one of each holds. */
import {
  CalendarClock,
  ClipboardCheck,
  Columns3,
  Hammer,
  type LucideIcon,
  ShieldCheck,
  Variable,
} from "lucide-react";
import type { Assignment, Step, StepOf } from "../types";

type Type = Step["type"];

const COMMON = {
  title: "",
  enabled: true,
  when: "success",
  retries: 0,
  retry_seconds: 60,
} as const;

interface Kind<T extends Type> {
  label: string;
  hint: string;
  icon: LucideIcon;
  initial: Omit<StepOf<T>, "type" | keyof typeof COMMON>;
}

export const UNASSIGNED: Assignment = {
  name: "",
  value: "",
  period: null,
  dataset: null,
  formula: null,
};

export const STEPS: { [T in Type]: Kind<T> } = {
  build: {
    label: "Build",
    hint: "Datasets, folders, models, a zone or the whole Flow",
    icon: Hammer,
    initial: {
      targets: [],
      all: false,
      zone: null,
      mode: "upstream",
      partitions: null,
      skip_missing: false,
      stop_at_zone: false,
      update_schemas: false,
    },
  },
  check_flow: {
    label: "Check consistency",
    hint: "Fails if data, schemas and recipes do not agree",
    icon: ShieldCheck,
    initial: { nodes: [], zone: null, data: true, recipes: true, slow: false, recheck: false },
  },
  propagate: {
    label: "Propagate schema",
    hint: "Carries changed columns downstream",
    icon: Columns3,
    initial: {
      node: "",
      build: false,
      rebuild_inputs: true,
      rebuild_runtime: true,
      partitions: null,
    },
  },
  check_data: {
    label: "Run data checks",
    hint: "Fails if the current data breaks a check",
    icon: ClipboardCheck,
    initial: { datasets: [], partitions: null, fail_on_warning: false },
  },
  set_variables: {
    label: "Set variables",
    hint: "To a value, a period, or a figure from a dataset",
    icon: Variable,
    initial: { variables: [UNASSIGNED] },
  },
  run_scenario: {
    label: "Run another scenario",
    hint: "Waits for it, and fails if it fails",
    icon: CalendarClock,
    initial: { scenario: "" },
  },
};

export const newStep = <T extends Type>(type: T) =>
  ({ type, ...COMMON, ...STEPS[type].initial }) as unknown as StepOf<T>;
