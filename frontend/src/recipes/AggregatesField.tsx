import { Paper, Select, Stack, Text, TextInput } from "@mantine/core";
import type { Column, Schemas } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { FormulaField } from "./FormulaField";
import { ColumnSelect, type ErrorAt, FieldRow, isNumeric, options } from "./form";

export type Aggregate = Schemas["Aggregate"];

/** `rows` is `count` without a column. */
export const AGGREGATES: Record<Exclude<Aggregate["function"], "formula"> | "rows", string> = {
  rows: "Count of rows",
  sum: "Sum",
  mean: "Mean",
  median: "Median",
  min: "Minimum",
  max: "Maximum",
  std: "Standard deviation",
  count: "Count of values",
  count_distinct: "Distinct count",
  first: "In the first row",
  last: "In the last row",
  concat: "Concatenation",
};
const ON_NUMBERS = ["sum", "mean", "median", "std"];

export const COUNT: Aggregate = {
  function: "count",
  column: null,
  name: "",
  separator: ", ",
  formula: "",
};

export const defaultName = ({ function: name, column }: Aggregate) =>
  [name !== "formula" && column, name].filter(Boolean).join("_");

/** Those that the function can take, and the one that is chosen. */
export function columnsFor(name: string, columns: Column[], chosen: string | null): Column[] {
  if (!ON_NUMBERS.includes(name)) return columns;
  return columns.filter((each) => isNumeric(each) || each.name === chosen);
}

interface NameProps {
  value: { function: string; name: string; separator: string };
  onChange: (fields: { name: string } | { separator: string }) => void;
  placeholder: string;
  error?: string;
}

/** The result's name, and a concatenation's separator. */
export function NameFields({ value, onChange, placeholder, error }: NameProps) {
  return (
    <FieldRow>
      <TextInput
        aria-label="Output column"
        flex={2}
        leftSection="as"
        leftSectionProps={{ style: { fontSize: 13 } }}
        placeholder={placeholder}
        value={value.name}
        error={error}
        onChange={(event) => onChange({ name: event.target.value })}
      />
      {value.function === "concat" && (
        <TextInput
          aria-label="Separator"
          flex={1}
          leftSection="with"
          leftSectionWidth={44}
          leftSectionProps={{ style: { fontSize: 13 } }}
          placeholder="nothing"
          value={value.separator}
          onChange={(event) => onChange({ separator: event.target.value })}
        />
      )}
    </FieldRow>
  );
}

interface Props {
  value: Aggregate[];
  onChange: (aggregates: Aggregate[]) => void;
  columns: Column[];
  /** Below the list's own path. */
  errorAt: ErrorAt;
  /** How many must stay. */
  least?: number;
  /** Whether each has a field for its name. */
  named?: boolean;
}

export function AggregatesField(props: Props) {
  const { value: aggregates, onChange, columns, errorAt, least = 0, named = true } = props;
  return (
    <>
      {aggregates.map((aggregate, index) => {
        // One that was stored by an earlier release may lack a setting.
        const set = (fields: Partial<Aggregate>) =>
          onChange(aggregates.with(index, { ...COUNT, ...aggregate, ...fields }));
        const { function: name, column } = aggregate;
        const ofRows = name === "count" && column === null;
        return (
          <Paper key={index} withBorder p={8} role="group" aria-label="Aggregate">
            <Stack gap={6}>
              <FieldRow>
                <Select
                  aria-label="Function"
                  flex={1}
                  maxDropdownHeight={320}
                  data={options({ ...AGGREGATES, formula: "Custom formula" })}
                  value={ofRows ? "rows" : name}
                  onChange={(next) =>
                    set(
                      next === "rows"
                        ? { function: "count", column: null }
                        : { function: next as Aggregate["function"], column: column ?? "" },
                    )
                  }
                />
                {!ofRows && name !== "formula" && (
                  <ColumnSelect
                    aria-label="Column"
                    columns={columnsFor(name, columns, column)}
                    value={column}
                    error={column && errorAt(`${index}.column`)}
                    onChange={(next) => set({ column: next })}
                  />
                )}
                {aggregates.length > least && (
                  <RemoveButton
                    label="Remove aggregate"
                    onClick={() => onChange(without(aggregates, index))}
                  />
                )}
              </FieldRow>
              {(name === "first" || name === "last") && (
                <Text size="xs" c="dimmed">
                  This goes by the order of the input's rows, which a join does not keep. For the{" "}
                  {name === "first" ? "earliest date, use Minimum" : "latest date, use Maximum"}.
                </Text>
              )}
              {name === "formula" && (
                <FormulaField
                  aggregates
                  columns={columns}
                  placeholder="sum(price * quantity)"
                  value={aggregate.formula}
                  error={errorAt(`${index}.formula`)}
                  onChange={(formula) => set({ formula })}
                />
              )}
              {(named || name === "concat") && (
                <NameFields
                  value={aggregate}
                  placeholder={defaultName(aggregate)}
                  error={errorAt(`${index}.name`)}
                  onChange={set}
                />
              )}
            </Stack>
          </Paper>
        );
      })}
      <AddButton
        label="Add aggregate"
        onClick={() => onChange([...aggregates, { ...COUNT, function: "sum", column: "" }])}
      />
    </>
  );
}
