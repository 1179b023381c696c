import { Checkbox, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { ColumnsSelect, type Editor, type FormProps, Section, VariableHint } from "./form";
import { AddedColumn, GivenInput } from "./rowFields";
import { BLANK_KEY, SortKeysField } from "./SortKeysField";

type Settings = Schemas["TopNSettings"];

function TopNForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const columns = tables[0]?.columns ?? [];
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  return (
    <>
      <Section title="Rank by">
        <SortKeysField
          least={1}
          columns={columns}
          value={settings.order}
          errorAt={(field) => errorAt(`order.${field}`)}
          onChange={(order) => set({ order })}
        />
        <Text size="xs" c="dimmed">
          Descending keeps the highest, and ascending the lowest.
        </Text>
      </Section>
      <Section title="Keep">
        <GivenInput
          label="Number of rows"
          value={settings.n}
          error={errorAt("n")}
          onChange={(n) => set({ n })}
        />
        <VariableHint />
        <ColumnsSelect
          label="For each"
          placeholder="Choose columns, or none for the whole dataset"
          columns={columns}
          value={settings.group_by}
          error={errorAt("group_by")}
          onChange={(group_by) => set({ group_by })}
        />
        <Checkbox
          mt={4}
          label="Also keep rows that tie with the last one"
          checked={settings.with_ties}
          onChange={(event) => set({ with_ties: event.target.checked })}
        />
        <AddedColumn
          label="Add a column with the rank"
          usual="rank"
          columns={columns}
          value={settings.rank_column}
          error={errorAt("rank_column")}
          onChange={(rank_column) => set({ rank_column })}
        />
      </Section>
    </>
  );
}

export const topNEditor: Editor<Settings> = {
  Form: TopNForm,
  initial: () => ({
    n: 10,
    order: [{ ...BLANK_KEY, descending: true }],
    group_by: [],
    with_ties: false,
    rank_column: "",
  }),
};
