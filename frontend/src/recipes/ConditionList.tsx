import { Group, Paper, Select, Stack, TagsInput, TextInput } from "@mantine/core";
import { scalarText } from "../api/exact";
import type { Column, Schemas } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { same, without } from "../shell/lists";
import { FormulaField } from "./FormulaField";
import { ColumnSelect, type ErrorAt, FieldRow, isNumeric, options } from "./form";
import { OPERATORS } from "./operators";

type Condition = Schemas["Condition"];
export type Conditions = Schemas["Conditions"];

const IN_TIME = {
  ">": "is after",
  ">=": "is on or after",
  "<": "is before",
  "<=": "is on or before",
};
const EXAMPLES: Record<string, string> = {
  boolean: "true or false",
  date: "2024-12-31",
  time: "18:30",
  timestamp: "2024-12-31 18:30",
  timestamptz: "2024-12-31 18:30",
};

export const BLANK_CONDITION: Condition = { column: "", operator: "=", value: null, values: [] };

export const filledIn = (group: Conditions) =>
  group.conditions.filter((each) => !same(each, BLANK_CONDITION));

interface Props<T> {
  value: T;
  onChange: (value: T) => void;
  onRemove?: () => void;
  columns: Column[];
  errorAt: ErrorAt;
}

function ConditionFields({
  value: condition,
  onChange,
  onRemove,
  columns,
  errorAt,
}: Props<Condition>) {
  const { operator } = condition;
  const column = columns.find((each) => each.name === condition.column);
  const set = (fields: Partial<Condition>) => onChange({ ...condition, ...fields });
  const example =
    EXAMPLES[column?.type ?? ""] ?? (column && isNumeric(column) ? "A number" : "A value");
  return (
    <Paper withBorder p={8} role="group" aria-label="Condition">
      <Stack gap={6}>
        <FieldRow>
          <ColumnSelect
            aria-label="Column"
            columns={columns}
            value={condition.column}
            error={condition.column && errorAt("column")}
            onChange={(name) => set({ column: name })}
          />
          <Select
            aria-label="Operator"
            w={156}
            maxDropdownHeight={320}
            data={options({
              ...OPERATORS,
              ...(/^(date|time)/.test(column?.type ?? "") && IN_TIME),
            })}
            value={operator}
            onChange={(next) => set({ operator: next as Condition["operator"] })}
          />
          {onRemove && <RemoveButton label="Remove condition" onClick={onRemove} />}
        </FieldRow>
        {operator === "in" || operator === "not_in" ? (
          <TagsInput
            aria-label="Values"
            placeholder={condition.values.length ? undefined : "Type a value and press Enter"}
            splitChars={[]}
            isDuplicate={(value, values) => values.includes(value)}
            value={condition.values.map(scalarText)}
            error={condition.values.length > 0 && errorAt("value")}
            onChange={(values) => set({ values })}
          />
        ) : (
          !operator.endsWith("empty") && (
            <TextInput
              aria-label="Value"
              placeholder={example}
              value={scalarText(condition.value)}
              error={condition.value !== null && errorAt("value")}
              onChange={(event) => set({ value: event.target.value || null })}
            />
          )
        )}
      </Stack>
    </Paper>
  );
}

export function MatchSelect({ value, onChange }: Pick<Props<Conditions>, "value" | "onChange">) {
  return (
    <Select
      aria-label="Match"
      w={160}
      data={options({ all: "all conditions", any: "any condition" })}
      value={value.match}
      onChange={(match) => onChange({ ...value, match: match as Conditions["match"] })}
    />
  );
}

interface ListProps extends Props<Conditions> {
  /** How many must stay. */
  least?: number;
}

export function ConditionList({ value: group, onChange, columns, errorAt, least = 1 }: ListProps) {
  const set = (conditions: Conditions["conditions"]) => onChange({ ...group, conditions });
  const nested: Conditions = {
    match: group.match === "all" ? "any" : "all",
    conditions: [BLANK_CONDITION],
  };
  return (
    <>
      {group.conditions.map((each, index) => {
        const props = {
          columns,
          onChange: (next: Conditions["conditions"][number]) =>
            set(group.conditions.with(index, next)),
          errorAt: (field: string) => errorAt(`conditions.${index}.${field}`),
        };
        const others = without(group.conditions, index);
        const remove = () => set(others.length < least ? [BLANK_CONDITION] : others);
        if ("formula" in each) {
          return (
            <Paper key={index} withBorder p={8} role="group" aria-label="Condition">
              <FieldRow>
                <FormulaField
                  columns={columns}
                  placeholder="price * quantity > 100"
                  value={each.formula}
                  error={props.errorAt("formula")}
                  onChange={(formula) => props.onChange({ formula })}
                />
                <RemoveButton label="Remove condition" onClick={remove} />
              </FieldRow>
            </Paper>
          );
        }
        if (!("conditions" in each)) {
          return (
            <ConditionFields
              key={index}
              value={each}
              onRemove={group.conditions.length > least ? remove : undefined}
              {...props}
            />
          );
        }
        return (
          <Paper key={index} withBorder p={8} bg="var(--mantine-color-default-hover)">
            <Stack gap={8}>
              <Group justify="space-between">
                <MatchSelect value={each} onChange={props.onChange} />
                <RemoveButton label="Remove group" onClick={remove} />
              </Group>
              <ConditionList value={each} {...props} />
            </Stack>
          </Paper>
        );
      })}
      <Group gap={4}>
        <AddButton
          label="Add condition"
          onClick={() => set([...group.conditions, BLANK_CONDITION])}
        />
        <AddButton label="Add formula" onClick={() => set([...filledIn(group), { formula: "" }])} />
        <AddButton label="Add group" onClick={() => set([...group.conditions, nested])} />
      </Group>
    </>
  );
}
