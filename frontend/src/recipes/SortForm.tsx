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
        value={settings.keys}
        errorAt={(field) => errorAt(`keys.${field}`)}
        onChange={(keys) => onChange({ ...settings, keys })}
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
  initial: () => ({ keys: [BLANK_KEY] }),
};
