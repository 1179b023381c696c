/** How a type of step is described. Its card, form and menu entries all follow from that. */
import type { ReactNode } from "react";
import type { Column, Schemas } from "../../api/types";
import { isNumeric } from "../form";
import type { Fields, Layout } from "./fields";

export type Settings = Schemas["PrepareSettings"];
export type Step = Settings["steps"][number];
export type StepType = Step["type"];
export type StepOf<T extends StepType> = Extract<Step, { type: T }>;

/** The columns that a step can work on. */
export interface Holding {
  fits: (column: Column) => boolean;
  /** For a picker that has nothing to offer. */
  none: string;
}

export const TEXT: Holding = {
  fits: (column) => column.type === "string",
  none: "No such column of text",
};
export const NUMBERS: Holding = {
  fits: isNumeric,
  none: "No such column of numbers. “Parse numbers” makes one from text",
};
export const DATES: Holding = {
  fits: (column) => /^(date|timestamp)/.test(column.type),
  none: "No such column of dates. “Parse dates” makes one from text",
};
export const DATES_AND_TIMES: Holding = {
  ...DATES,
  fits: (column) => /^(date|time)/.test(column.type),
};

export interface StepKind<S> {
  label: string;
  hint: string;
  /** Other words by which it is searched for. */
  also?: string;
  /** A new step's `output`, if it has one, is numbered where a column has that name. */
  initial: Omit<S, "type" | "enabled">;
  /** By default, any. */
  takes?: Holding;
  /** Its settings for a column, given some of the values. By default `column` or `columns`. */
  forColumn?: (column: Column, values: string[]) => Partial<S>;
  /** The step before, with this column too, where that does the same as a second step. */
  extended?: (step: S, column: Column) => S | undefined;
  summary: (step: S) => ReactNode;
  form: (fields: Fields<S>, step: S) => Layout;
  /** The columns that it changes in place. New ones are found by their names. */
  changes?: (step: S) => string[];
}

export type Kinds = { [T in StepType]: StepKind<StepOf<T>> };

export const itsColumns = (step: { columns: string[] }) => step.columns;
export const itsOutput = (step: { output: string; column?: string }) => [
  step.output || (step.column ?? ""),
];
