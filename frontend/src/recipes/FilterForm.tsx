import { Group, Select, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import {
  BLANK_CONDITION,
  ConditionList,
  type Conditions,
  filledIn,
  MatchSelect,
} from "./ConditionList";
import { type Editor, type FormProps, options, Section, VariableHint } from "./form";
import { SampleFields } from "./SampleFields";

type Settings = Schemas["FilterSettings"];

function FilterForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const columns = tables[0]?.columns ?? [];
  const setConditions = (conditions: Conditions) => onChange({ ...settings, ...conditions });
  function setSample(sample: Settings["sample"]) {
    // A sample needs no condition, so a blank one would only be in its way.
    const kept = settings.sample ? settings.conditions : filledIn(settings);
    onChange({ ...settings, sample, conditions: kept.length || sample ? kept : [BLANK_CONDITION] });
  }
  return (
    <>
      <Section title="Filter">
        {settings.conditions.length ? (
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
        ) : (
          settings.sample && (
            <Text size="sm" c="dimmed">
              No condition: the sample is taken from all rows.
            </Text>
          )
        )}
        <ConditionList
          value={settings}
          onChange={setConditions}
          least={settings.sample ? 0 : 1}
          {...{ columns, errorAt }}
        />
      </Section>
      <Section title="Sample">
        <SampleFields
          sample={settings.sample}
          onChange={setSample}
          columns={columns}
          errorAt={(field) => errorAt(`sample.${field}`)}
        />
        <VariableHint />
      </Section>
    </>
  );
}

export const filterEditor: Editor<Settings> = {
  Form: FilterForm,
  initial: () => ({ action: "keep", match: "all", conditions: [BLANK_CONDITION], sample: null }),
};
