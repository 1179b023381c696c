/** What a recipe type's form is given, and the fields that the forms share. */
import {
  Anchor,
  Code,
  type ComboboxItem,
  Group,
  MultiSelect,
  type MultiSelectProps,
  Select,
  type SelectProps,
  Stack,
  Text,
} from "@mantine/core";
import { type ComponentType, createContext, type ReactNode } from "react";
import type { Column, Problem, Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import type { Dimension } from "../settings/dimensions";
import { paths } from "../shell/paths";
import type { PaneProps } from "./PreviewPane";
import type { RecipeDraft } from "./preview";

/** An input, as the recipe calls it. */
export interface Table {
  name: string;
  columns: Column[];
  isFolder: boolean;
  partitioned: boolean;
}

/** The message for this path, or for an entry of the list there, if the problem is there. */
export type ErrorAt = (field: string) => string | undefined;

/** What one of a recipe's outputs is for. */
export interface Role {
  label?: string;
  /** Ends its suggested name. */
  suffix: string;
}

/** The output's, for fields that offer `${partition.NAME}`. */
export const TargetDimensions = createContext<Dimension[]>([]);

export interface FormProps<S> {
  settings: S;
  /** If outputs' roles move, `origins` has each one's former position, or -1 if it is new. */
  onChange: (settings: S, origins?: number[]) => void;
  /** All that is being edited, for previews of the form's own. */
  draft: RecipeDraft;
  outputNames: string[];
  /** What the settings have to say about the preview's rows. */
  findings: Schemas["Finding"][];
  tables: Table[];
  /** The output's. */
  dimensions: Dimension[];
  problem: Problem | null;
  /** Below `settings`. */
  errorAt: ErrorAt;
}

export interface Editor<S> {
  Form: ComponentType<FormProps<S>>;
  initial: (tables: Table[]) => S;
  /** The settings for other inputs. `origins` has each one's former position, or -1 if it is new. */
  withInputs?: (settings: S, tables: Table[], origins: number[], former: Table[]) => S;
  /** Where the settings tell which outputs there are. With "free", the user adds any number. */
  outputs?: "free" | ((settings: S, tables: Table[]) => Role[]);
  /** With "free": what each output is for, by position. There are no more than these. */
  roles?: Role[];
  /** In place of the usual preview. */
  Preview?: ComponentType<FormProps<S> & { pane: PaneProps }>;
  wide?: boolean;
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack component="section" gap={8} aria-label={title}>
      <h2 className="caption ellipsis">{title}</h2>
      {children}
    </Stack>
  );
}

/** The link opens another tab, so that the draft stays. The preview follows what is saved there. */
export function VariableHint({ children }: { children?: ReactNode }) {
  return (
    <Text size="xs" c="dimmed">
      {children} Write <Code>{"${name}"}</Code> for one of the{" "}
      <Anchor href={paths.settings(useGraph().key)} target="_blank" inherit underline="always">
        project's variables
      </Anchor>
      .
    </Text>
  );
}

export function FieldRow({ children }: { children: ReactNode }) {
  return (
    <Group gap={6} wrap="nowrap" align="start">
      {children}
    </Group>
  );
}

export function options(labels: Record<string, string>): ComboboxItem[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

export const isNumeric = (column: Column) => /^(integer|float|decimal)/.test(column.type);

/** The names to offer. One that is chosen stays among them after its column has gone. */
export function columnNames(columns: Column[], chosen: (string | null)[]): string[] {
  return [
    ...new Set([...columns.map((column) => column.name), ...chosen.filter((name) => name)]),
  ] as string[];
}

export function columnOption(columns: Column[]) {
  return ({ option }: { option: ComboboxItem }) => (
    <Group justify="space-between" wrap="nowrap" w="100%" gap="md">
      <span className="ellipsis">{option.label}</span>
      <span className="ellipsis muted">
        {columns.find((each) => each.name === option.value)?.type ?? "missing"}
      </span>
    </Group>
  );
}

export const WIDE_LIST = { width: 280, position: "bottom-start" } as const;

interface ColumnSelectProps extends Omit<SelectProps, "onChange" | "value"> {
  columns: Column[];
  value: string | null;
  onChange: (name: string) => void;
}

export function ColumnSelect({ columns, value, onChange, ...props }: ColumnSelectProps) {
  return (
    <Select
      searchable
      flex={1}
      placeholder="Choose a column"
      nothingFoundMessage="No such column"
      comboboxProps={WIDE_LIST}
      data={columnNames(columns, [value])}
      renderOption={columnOption(columns)}
      value={value || null}
      onChange={(name) => name && onChange(name)}
      onFocus={(event) => event.target.select()}
      {...props}
    />
  );
}

interface ColumnsSelectProps extends MultiSelectProps {
  columns: Column[];
  value: string[];
}

export function ColumnsSelect({ columns, value, placeholder, ...props }: ColumnsSelectProps) {
  return (
    <MultiSelect
      searchable
      hidePickedOptions
      placeholder={value.length ? undefined : (placeholder ?? "Choose columns")}
      data={columnNames(columns, value)}
      renderOption={columnOption(columns)}
      value={value}
      {...props}
    />
  );
}
