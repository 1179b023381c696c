import { Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { type Editor, type FormProps, Section } from "./form";
import { BLANK_KEY, SortKeysField } from "./SortKeysField";

type Settings = Schemas["SortSettings"];

function SortForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  return (
    <Section title="Sort by">
      <SortKeysField
        least={1}
        columns={tables[0]?.columns ?? []}
        value={settings.order}
        errorAt={(field) => errorAt(`order.${field}`)}
        onChange={(order) => onChange({ ...settings, order })}
      />
      <Text size="xs" c="dimmed">
        Each further key settles the ties of those above it. Rows that still tie keep their order.
        In text, capitals come before small letters.
      </Text>
    </Section>
  );
}

export const sortEditor: Editor<Settings> = {
  Form: SortForm,
  initial: () => ({ order: [BLANK_KEY] }),
};
