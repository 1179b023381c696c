import { MultiSelect, Paper, Select, Stack, TextInput } from "@mantine/core";
import type { Schemas } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import {
  ColumnSelect,
  columnNames,
  columnOption,
  type Editor,
  FieldRow,
  type FormProps,
  isNumeric,
  options,
  Section,
} from "./form";

type Settings = Schemas["GroupSettings"];
type Aggregate = Schemas["Aggregate"];

const FUNCTIONS: Record<Aggregate["function"] | "rows", string> = {
  rows: "Count of rows",
  sum: "Sum",
  mean: "Mean",
  median: "Median",
  min: "Minimum",
  max: "Maximum",
  std: "Standard deviation",
  count: "Count of values",
  count_distinct: "Distinct count",
  first: "First",
  last: "Last",
  concat: "Concatenation",
  formula: "Custom formula",
};
const ON_NUMBERS = ["sum", "mean", "median", "std"];

const COUNT: Aggregate = {
  function: "count",
  column: null,
  name: "",
  separator: ", ",
  formula: "",
};

function GroupForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const columns = tables[0]?.columns ?? [];
  const setAggregates = (aggregates: Aggregate[]) => onChange({ ...settings, aggregates });
  return (
    <>
      <Section title="Group by">
        <MultiSelect
          aria-label="Keys"
          searchable
          hidePickedOptions
          placeholder={settings.keys.length ? undefined : "Choose columns, or none for one total"}
          data={columnNames(columns, settings.keys)}
          renderOption={columnOption(columns)}
          value={settings.keys}
          error={errorAt("keys")}
          onChange={(keys) => onChange({ ...settings, keys })}
        />
      </Section>
      <Section title="Compute">
        {settings.aggregates.map((aggregate, index) => {
          const set = (fields: Partial<Aggregate>) =>
            setAggregates(patched(settings.aggregates, index, fields));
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
                    data={options(FUNCTIONS)}
                    value={ofRows ? "rows" : name}
                    onChange={(next) =>
                      set(
                        next === "rows"
                          ? { function: "count", column: null }
                          : { function: next as Aggregate["function"], column: column ?? "" },
                      )
                    }
                  />
                  {!ofRows && (
                    <ColumnSelect
                      aria-label="Column"
                      columns={columns.filter(
                        (each) =>
                          !ON_NUMBERS.includes(name) || isNumeric(each) || each.name === column,
                      )}
                      value={column}
                      error={column && errorAt(`aggregates.${index}.column`)}
                      onChange={(next) => set({ column: next })}
                    />
                  )}
                  <RemoveButton
                    label="Remove aggregate"
                    onClick={() => setAggregates(without(settings.aggregates, index))}
                  />
                </FieldRow>
                <FieldRow>
                  <TextInput
                    aria-label="Output column"
                    flex={2}
                    leftSection="as"
                    leftSectionProps={{ style: { fontSize: 13 } }}
                    placeholder={[column, name].filter(Boolean).join("_")}
                    value={aggregate.name}
                    onChange={(event) => set({ name: event.target.value })}
                  />
                  {name === "concat" && (
                    <TextInput
                      aria-label="Separator"
                      flex={1}
                      placeholder="Separator"
                      value={aggregate.separator}
                      onChange={(event) => set({ separator: event.target.value })}
                    />
                  )}
                </FieldRow>
              </Stack>
            </Paper>
          );
        })}
        <AddButton
          label="Add aggregate"
          onClick={() =>
            setAggregates([...settings.aggregates, { ...COUNT, function: "sum", column: "" }])
          }
        />
      </Section>
    </>
  );
}

export const groupEditor: Editor<Settings> = {
  Form: GroupForm,
  initial: () => ({ keys: [], aggregates: [COUNT], filter_before: null, filter_after: null }),
};
