/** A pivot's fields, for the recipe and for the Prepare step. */
import { Group, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { scalarText } from "../api/exact";
import type { Column, Scalar, Schemas } from "../api/types";
import { AggregatesField, COUNT } from "./AggregatesField";
import { ColumnSelect, ColumnsSelect, type ErrorAt, Section } from "./form";
import { type FindValues, PivotValues, useFinder } from "./PivotValues";
import "./pivot.css";

export type Pivoting = Omit<Schemas["PivotSettings"], "recompute">;

const MOST_VALUES = 1000;

export const BLANK_PIVOT: Pivoting = {
  keys: [],
  column: "",
  values: [],
  aggregates: [COUNT],
  max_values: 100,
};

interface Props<T> {
  value: T;
  onChange: (value: T) => void;
  columns: Column[];
  /** Below the pivot's own path. */
  errorAt: ErrorAt;
  findValues: FindValues;
  /** Whether each run finds the values, so that there is no list to show. */
  recomputed?: boolean;
  /** Stands above the values. */
  children?: ReactNode;
}

export function PivotFields<T extends Pivoting>(props: Props<T>) {
  const { value: pivot, onChange, columns, errorAt, findValues, recomputed, children } = props;
  const { keys, column, aggregates } = pivot;
  const set = (fields: Partial<Pivoting>) => onChange({ ...pivot, ...fields });
  const limit = scalarText(pivot.max_values);
  const listing = {
    column,
    values: pivot.values,
    limit: Math.min(Number(limit) || MOST_VALUES, MOST_VALUES),
    onChange: (values: Scalar[]) => recomputed || set({ values }),
  };
  const finder = useFinder(listing, findValues);
  return (
    <>
      <Section title="A row for each">
        <ColumnsSelect
          aria-label="Keys"
          placeholder="Choose columns, or none for one row"
          columns={columns.filter((each) => each.name !== column || keys.includes(column))}
          value={keys}
          error={errorAt("keys")}
          onChange={(next) => set({ keys: next })}
        />
      </Section>
      <Section title="A column for each value of">
        <ColumnSelect
          aria-label="Pivot column"
          flex="none"
          columns={columns.filter((each) => each.name === column || !keys.includes(each.name))}
          value={column}
          error={column && errorAt("column")}
          onChange={(next) => {
            if (next === column) return;
            set({ column: next, values: [] });
            if (!recomputed) finder.mutate(next);
          }}
        />
        {column && (
          <>
            {children}
            {!recomputed && <PivotValues {...listing} finder={finder} error={errorAt("values")} />}
            <TextInput
              aria-label="Most values"
              w="100%"
              inputMode="numeric"
              styles={{ wrapper: { width: 80, margin: 0 }, error: { marginTop: 5 } }}
              inputContainer={(input) => (
                <Group gap={8}>
                  <Text size="sm">Allow at most</Text>
                  {input}
                  <Text size="sm">values</Text>
                </Group>
              )}
              value={limit}
              error={errorAt("max_values")}
              onChange={({ target: { value: text } }) =>
                set({ max_values: /^[1-9]\d{0,8}$/.test(text) ? Number(text) : text })
              }
            />
          </>
        )}
      </Section>
      <Section title="In each cell">
        <AggregatesField
          least={1}
          named={aggregates.length > 1 || aggregates.some((each) => each.name)}
          columns={columns}
          value={aggregates}
          errorAt={(field) => errorAt(`aggregates.${field}`)}
          onChange={(next) => set({ aggregates: next })}
        />
      </Section>
    </>
  );
}
