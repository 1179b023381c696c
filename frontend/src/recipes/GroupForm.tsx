import { Group, Text } from "@mantine/core";
import type { Column, Schemas } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { type Aggregate, AggregatesField, COUNT, defaultName } from "./AggregatesField";
import { BLANK_CONDITION, ConditionList, type Conditions, MatchSelect } from "./ConditionList";
import { ColumnsSelect, type Editor, type ErrorAt, type FormProps, Section } from "./form";

type Settings = Schemas["GroupSettings"];

interface FilterProps {
  when: "before" | "after";
  what: "rows" | "groups";
  value: Conditions | null;
  onChange: (value: Conditions | null) => void;
  columns: Column[];
  errorAt: ErrorAt;
}

function Filter({ when, what, value, onChange, columns, errorAt }: FilterProps) {
  if (!value) {
    return (
      <div>
        <AddButton
          label={`Filter ${what} ${when} grouping`}
          onClick={() => onChange({ match: "all", conditions: [BLANK_CONDITION] })}
        />
      </div>
    );
  }
  return (
    <Section title={`Filter ${when} grouping`}>
      <Group gap={8} wrap="nowrap">
        <Text size="sm">Keep {what} that meet</Text>
        <MatchSelect value={value} onChange={onChange} />
        <Group ml="auto">
          <RemoveButton label="Remove filter" onClick={() => onChange(null)} />
        </Group>
      </Group>
      <ConditionList
        value={value}
        onChange={(next) => onChange(next.conditions.length ? next : null)}
        columns={columns}
        errorAt={(field) => errorAt(`filter_${when}.${field}`)}
      />
    </Section>
  );
}

/** Near enough to choose a condition by. Only the server knows a formula's type. */
function resultOf(aggregate: Aggregate, columns: Column[]): Column {
  const { function: name, column } = aggregate;
  const own = columns.find((each) => each.name === column)?.type ?? "";
  const types: Record<Aggregate["function"], string> = {
    ...{ count: "integer", count_distinct: "integer", concat: "string", formula: "" },
    ...{ mean: "float", median: "float", std: "float", sum: own.replace(/\(\d+,/, "(38,") },
    ...{ min: own, max: own, first: own, last: own },
  };
  const plain = { description: "", aliases: [], optional: false, keep_type: false, stored_as: "" };
  return { ...plain, name: aggregate.name || defaultName(aggregate), type: types[name] };
}

function GroupForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const columns = tables[0]?.columns ?? [];
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  return (
    <>
      <Filter
        when="before"
        what="rows"
        value={settings.filter_before}
        onChange={(filter_before) => set({ filter_before })}
        {...{ columns, errorAt }}
      />
      <Section title="Group by">
        <ColumnsSelect
          aria-label="Keys"
          placeholder="Choose columns, or none for one total"
          columns={columns}
          value={settings.keys}
          error={errorAt("keys")}
          onChange={(keys) => set({ keys })}
        />
      </Section>
      <Section title="Compute">
        <AggregatesField
          columns={columns}
          value={settings.aggregates}
          errorAt={(field) => errorAt(`aggregates.${field}`)}
          onChange={(aggregates) => set({ aggregates })}
        />
      </Section>
      <Filter
        when="after"
        what="groups"
        value={settings.filter_after}
        onChange={(filter_after) => set({ filter_after })}
        columns={[
          ...settings.aggregates.map((each) => resultOf(each, columns)),
          ...columns.filter((each) => settings.keys.includes(each.name)),
        ]}
        errorAt={errorAt}
      />
    </>
  );
}

export const groupEditor: Editor<Settings> = {
  Form: GroupForm,
  initial: () => ({ keys: [], aggregates: [COUNT], filter_before: null, filter_after: null }),
};
