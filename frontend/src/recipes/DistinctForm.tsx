import { Radio, Select, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { ColumnsSelect, type Editor, type FormProps, options, Section } from "./form";
import { AddedColumn } from "./rowFields";

type Settings = Schemas["DistinctSettings"];

const KEEP: Record<Settings["keep"], string> = {
  first: "The first row, with all its columns",
  last: "The last row, with all its columns",
  keys: "Only the chosen columns",
};

function DistinctForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const columns = tables[0]?.columns ?? [];
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  return (
    <>
      <Section title="Duplicates are rows that agree in">
        <Radio.Group
          aria-label="Compare"
          value={settings.keys ? "chosen" : "all"}
          onChange={(which) => set({ keys: which === "all" ? null : [] })}
        >
          <Stack gap={8}>
            <Radio value="all" label="All columns, those added later too" />
            <Radio value="chosen" label="Chosen columns" />
          </Stack>
        </Radio.Group>
        {settings.keys && (
          <ColumnsSelect
            aria-label="Keys"
            ml={32}
            columns={columns}
            value={settings.keys}
            error={settings.keys.length > 0 && errorAt("keys")}
            onChange={(keys) => set({ keys })}
          />
        )}
      </Section>
      <Section title="Result">
        {settings.keys && (
          <Select
            label="Of duplicates, keep"
            mb={4}
            data={options(KEEP)}
            value={settings.keep}
            onChange={(keep) => set({ keep: keep as Settings["keep"] })}
          />
        )}
        <AddedColumn
          label="Add a column that counts the rows"
          usual="count"
          columns={columns}
          value={settings.count_column}
          error={errorAt("count_column")}
          onChange={(count_column) => set({ count_column })}
        />
        <Text size="xs" c="dimmed">
          The result is sorted by the compared columns. Letter case counts.
        </Text>
      </Section>
    </>
  );
}

export const distinctEditor: Editor<Settings> = {
  Form: DistinctForm,
  initial: () => ({ keys: null, keep: "first", count_column: "" }),
};
