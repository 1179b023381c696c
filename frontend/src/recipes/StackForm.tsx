import { Checkbox, SegmentedControl, Select, Table, Text, TextInput } from "@mantine/core";
import type { Column, Schemas } from "../api/types";
import { type Editor, FieldRow, type FormProps, options, Section } from "./form";

type Settings = Schemas["StackSettings"];

/** The output's columns that some input lacks, or calls something else. */
function Differences({ settings, tables }: Pick<FormProps<Settings>, "settings" | "tables">) {
  const lines = new Map<string | number, (Column | undefined)[]>();
  for (const [index, { columns }] of tables.entries()) {
    for (const [position, column] of columns.entries()) {
      const key = settings.match === "name" ? column.name.toLowerCase() : position;
      lines.set(key, (lines.get(key) ?? tables.map(() => undefined)).with(index, column));
    }
  }
  const uneven = [...lines].filter(([, line]) => line.some((each) => each?.name !== line[0]?.name));
  if (!uneven.length) {
    return (
      <Text size="sm" c="dimmed">
        All inputs have the same columns.
      </Text>
    );
  }
  return (
    <Table.ScrollContainer minWidth={tables.length * 110} maxHeight={220} type="native">
      <Table fz="sm" layout="fixed" verticalSpacing={4} aria-label="Columns that differ">
        <Table.Thead>
          <Table.Tr>
            {tables.map(({ name }) => (
              <Table.Th key={name} className="ellipsis" title={name}>
                {name}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {uneven.map(([key, line]) => (
            <Table.Tr key={key}>
              {line.map((column, index) => (
                <Table.Td key={index} className="ellipsis" c={column ? undefined : "dimmed"}>
                  {column?.name ?? (settings.columns === "union" ? "(nulls)" : "(left out of all)")}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

function StackForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  const origins = tables.map(({ name }, index) => settings.origins[index] ?? name);
  if (tables.length < 2) return null;
  return (
    <>
      <Section title="Columns">
        <FieldRow>
          <SegmentedControl
            aria-label="Match columns"
            flex="none"
            data={options({ name: "By name", position: "By position" })}
            value={settings.match}
            onChange={(match) => set({ match: match as Settings["match"] })}
          />
          <Select
            aria-label="Columns to keep"
            flex={1}
            data={options({ union: "Keep all columns", intersection: "Keep common columns" })}
            value={settings.columns}
            error={errorAt("columns") ?? errorAt("match")}
            onChange={(columns) => set({ columns: columns as Settings["columns"] })}
          />
        </FieldRow>
        <Differences {...{ settings, tables }} />
        {(errorAt("conflicts") || settings.conflicts === "text") && (
          <Checkbox
            label="Stack columns of different types as text"
            checked={settings.conflicts === "text"}
            error={errorAt("conflicts")}
            onChange={(event) => set({ conflicts: event.target.checked ? "text" : "refuse" })}
          />
        )}
      </Section>
      <Section title="Origin">
        <Checkbox
          label="Add a column that tells each row's input"
          checked={settings.origin_column !== null}
          onChange={({ target: { checked } }) =>
            set({ origin_column: checked ? "origin" : null, origins: checked ? origins : [] })
          }
        />
        {settings.origin_column !== null && (
          <>
            <TextInput
              label="Column name"
              value={settings.origin_column}
              error={errorAt("origin_column")}
              onChange={(event) => set({ origin_column: event.target.value })}
            />
            {tables.map(({ name }, index) => (
              <TextInput
                key={name}
                label={`Value for ${name}`}
                value={settings.origins[index] ?? ""}
                error={index >= settings.origins.length && errorAt("origins")}
                onChange={(event) => set({ origins: origins.with(index, event.target.value) })}
              />
            ))}
          </>
        )}
      </Section>
    </>
  );
}

export const stackEditor: Editor<Settings> = {
  Form: StackForm,
  initial: () => ({
    match: "name",
    columns: "union",
    conflicts: "refuse",
    origin_column: null,
    origins: [],
  }),
  withInputs: (settings, tables, former) => ({
    ...settings,
    origins:
      settings.origin_column === null
        ? []
        : tables.map(({ name }, index) => settings.origins[former[index] ?? -1] ?? name),
  }),
};
