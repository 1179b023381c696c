import { Group, Select, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { BLANK_CONDITION, ConditionList, type Conditions, MatchSelect } from "./ConditionList";
import { type Editor, type FormProps, options, Section, VariableHint } from "./form";

type Settings = Schemas["FilterSettings"];

function FilterForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const setConditions = (conditions: Conditions) => onChange({ ...settings, ...conditions });
  return (
    <Section title="Rows">
      <Group gap={8} wrap="nowrap">
        <Select
          aria-label="Action"
          w={108}
          data={options({ keep: "Keep", remove: "Remove" })}
          value={settings.action}
          onChange={(action) => onChange({ ...settings, action: action as Settings["action"] })}
        />
        <Text size="sm" flex="none">
          rows that meet
        </Text>
        <MatchSelect value={settings} onChange={setConditions} />
      </Group>
      <ConditionList
        value={settings}
        onChange={setConditions}
        columns={tables[0]?.columns ?? []}
        errorAt={errorAt}
      />
      <VariableHint />
    </Section>
  );
}

export const filterEditor: Editor<Settings> = {
  Form: FilterForm,
  initial: () => ({ action: "keep", match: "all", conditions: [BLANK_CONDITION] }),
};
