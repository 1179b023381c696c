import {
  Anchor,
  Checkbox,
  Group,
  Input,
  MultiSelect,
  Paper,
  Select,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import type { ReactNode } from "react";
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
  options,
  Section,
  type Table,
  WIDE_LIST,
} from "./form";
import { BLANK, guessCondition } from "./joinGuess";
import { MatchRate } from "./MatchRate";
import { joinRoles, originsOf } from "./outputRoles";
import { usePreview } from "./preview";

type Settings = Schemas["JoinSettings"];
type Join = Schemas["Join"];
type Condition = Schemas["JoinCondition"];
type Choice = Schemas["ColumnChoice"];

const TYPES: Record<Join["type"], string> = {
  left: "Left: keep every row, matched or not",
  inner: "Inner: keep only rows that match",
  right: "Right: keep every row of this input",
  full: "Full: keep every row of both",
  anti: "Anti: keep only rows with no match",
  cross: "Cross: every row with every row",
};
const OPERATORS = { "=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥" };
const MATCHED_ONLY = { unmatched_left: false, unmatched_right: false };
const ALL: Choice = { only: null, without: [], prefix: "" };

interface JoinProps {
  join: Join;
  onChange: (join: Join) => void;
  earlier: Table[];
  table: Table;
  errorAt: FormProps<Settings>["errorAt"];
  rate: ReactNode;
}

function JoinFields({ join, onChange, earlier, table, errorAt, rate }: JoinProps) {
  const setConditions = (conditions: Condition[]) => onChange({ ...join, conditions });
  return (
    <Section title={`Join with ${table.name}`}>
      <Select
        aria-label="Join type"
        data={options(TYPES)}
        value={join.type}
        error={errorAt("type")}
        onChange={(type) =>
          onChange({ ...join, type: type as Join["type"], ...(type === "cross" && MATCHED_ONLY) })
        }
      />
      {join.type !== "cross" && (
        <>
          <Text size="xs" c="dimmed" className="message" mb={-4}>
            Match a column of {earlier.map((each) => each.name).join(" or ")} with one of{" "}
            {table.name}
          </Text>
          {join.conditions.map((condition, index) => {
            const set = (fields: Partial<Condition>) =>
              setConditions(patched(join.conditions, index, fields));
            const [leftError, rightError] = (["left", "right"] as const).map(
              (side) => condition[side] && errorAt(`conditions.${index}.${side}`),
            );
            const chosen = (input: number) =>
              input === condition.left_input ? [condition.left] : [];
            return (
              <div key={index}>
                <FieldRow>
                  <Select
                    aria-label="Left column"
                    flex={1}
                    searchable
                    placeholder="Column"
                    comboboxProps={WIDE_LIST}
                    data={earlier.map((each, input) => ({
                      group: each.name,
                      items: columnNames(each.columns, chosen(input)).map((name) => ({
                        value: `${input}/${name}`,
                        label: earlier.length > 1 ? `${name} (${each.name})` : name,
                      })),
                    }))}
                    value={condition.left ? `${condition.left_input}/${condition.left}` : null}
                    error={!!leftError}
                    onFocus={(event) => event.target.select()}
                    onChange={(value) =>
                      value &&
                      set({
                        left_input: Number.parseInt(value, 10),
                        left: value.slice(value.indexOf("/") + 1),
                      })
                    }
                  />
                  <Select
                    aria-label="Operator"
                    w={58}
                    withCheckIcon={false}
                    data={options(OPERATORS)}
                    value={condition.operator}
                    onChange={(operator) => set({ operator: operator as Condition["operator"] })}
                  />
                  <ColumnSelect
                    aria-label="Right column"
                    columns={table.columns}
                    value={condition.right}
                    error={!!rightError}
                    onChange={(right) => set({ right })}
                  />
                  {join.conditions.length > 1 && (
                    <RemoveButton
                      label="Remove condition"
                      onClick={() => setConditions(without(join.conditions, index))}
                    />
                  )}
                </FieldRow>
                {(leftError || rightError) && (
                  <Input.Error mt={4}>{leftError || rightError}</Input.Error>
                )}
              </div>
            );
          })}
          <AddButton
            label="Add condition"
            onClick={() => setConditions([...join.conditions, BLANK])}
          />
          {rate}
          <Text size="xs" c="dimmed" mt={4}>
            Further outputs, for rows with no match
          </Text>
          <Checkbox
            label={`Rows ${earlier.length > 1 ? "joined so far" : `of ${earlier[0]?.name}`} that are not in ${table.name}`}
            className="message"
            checked={join.unmatched_left}
            error={errorAt("unmatched_left")}
            onChange={(event) => onChange({ ...join, unmatched_left: event.target.checked })}
          />
          <Checkbox
            label={`Rows that are only in ${table.name}`}
            className="message"
            checked={join.unmatched_right}
            onChange={(event) => onChange({ ...join, unmatched_right: event.target.checked })}
          />
        </>
      )}
    </Section>
  );
}

function ColumnFields(props: {
  table: Table;
  choice: Choice;
  onChange: (choice: Choice) => void;
  error?: string;
}) {
  const { table, choice, onChange } = props;
  const names = table.columns.map((column) => column.name);
  const chosen = (choice.only ?? names).filter((name) => !choice.without.includes(name));
  const choose = (list: string[], withLater: boolean) =>
    onChange(
      withLater
        ? { ...choice, only: null, without: names.filter((name) => !list.includes(name)) }
        : { ...choice, only: list, without: [] },
    );
  return (
    <Paper withBorder p={8} role="group" aria-label={`Columns of ${table.name}`}>
      <Stack gap={8}>
        <Group gap="xs" wrap="nowrap" mb={-4}>
          <Text size="sm" fw={550} truncate mr="auto">
            {table.name}
          </Text>
          <Anchor component="button" size="xs" onClick={() => choose(names, true)}>
            All
          </Anchor>
          <Anchor component="button" size="xs" onClick={() => choose([], false)}>
            None
          </Anchor>
        </Group>
        <MultiSelect
          aria-label="Columns"
          placeholder={chosen.length ? undefined : "Choose columns"}
          styles={{ input: { maxHeight: 132, overflow: "auto" } }}
          searchable
          hidePickedOptions
          data={columnNames(table.columns, chosen)}
          renderOption={columnOption(table.columns)}
          value={chosen}
          error={props.error}
          onChange={(list) => choose(list, choice.only === null)}
        />
        <FieldRow>
          <Checkbox
            size="xs"
            mt={7}
            flex={1}
            label="Include columns added later"
            checked={choice.only === null}
            onChange={(event) => choose(chosen, event.target.checked)}
          />
          <TextInput
            size="xs"
            w={120}
            aria-label="Prefix"
            placeholder="Prefix"
            value={choice.prefix}
            onChange={(event) => onChange({ ...choice, prefix: event.target.value })}
          />
        </FieldRow>
      </Stack>
    </Paper>
  );
}

function JoinForm({ settings, onChange, tables, draft, findings, errorAt }: FormProps<Settings>) {
  // The page's own preview, shared through the cache. It tells whether the findings are a sample's.
  const { preview, stale } = usePreview(draft, findings.length > 0);
  function setJoin(index: number, join: Join) {
    const next = { ...settings, joins: settings.joins.with(index, join) };
    onChange(next, originsOf(joinRoles(settings, tables), joinRoles(next, tables)));
  }
  const choices = tables.map((_, index) => settings.columns[index] ?? ALL);
  if (tables.length < 2) return null;
  return (
    <>
      {settings.joins.map((join, index) => (
        <JoinFields
          key={index}
          join={join}
          earlier={tables.slice(0, index + 1)}
          table={tables[index + 1] as Table}
          errorAt={(field) => errorAt(`joins.${index}.${field}`)}
          onChange={(next) => setJoin(index, next)}
          rate={
            <MatchRate
              findings={preview?.findings ?? []}
              field={`settings.joins.${index}`}
              sampled={!!preview?.sampled}
              stale={stale}
            />
          }
        />
      ))}
      <Section title="Columns to keep">
        {tables.map(
          (table, index) =>
            settings.joins[index - 1]?.type !== "anti" && (
              <ColumnFields
                key={table.name}
                table={table}
                choice={choices[index] ?? ALL}
                error={errorAt(`columns.${index}.only`)}
                onChange={(choice) =>
                  onChange({ ...settings, columns: patched(choices, index, choice) })
                }
              />
            ),
        )}
        <Text size="xs" c="dimmed">
          A name that is taken already gets its input's name in front.
        </Text>
      </Section>
    </>
  );
}

/** Keeps what was set for the inputs that stay, and guesses a key for each new one. */
function withInputs(settings: Settings, tables: Table[], origins: number[]): Settings {
  const joins = tables.slice(1).map((_, index): Join => {
    const old = settings.joins[(origins[index + 1] ?? -1) - 1];
    const kept = (old?.conditions ?? [])
      .map((each) => ({ ...each, left_input: origins.indexOf(each.left_input) }))
      .filter((each) => each.left_input >= 0);
    // An input that takes another's place takes over its outputs.
    const replaced =
      tables.length === settings.joins.length + 1 ? settings.joins[index] : undefined;
    return {
      ...(old ?? replaced ?? { type: "left", ...MATCHED_ONLY }),
      conditions: kept.length ? kept : [guessCondition(tables.slice(0, index + 2))],
    };
  });
  return {
    joins,
    columns: tables.map((_, index) => settings.columns[origins[index] ?? -1] ?? ALL),
  };
}

export const joinEditor: Editor<Settings> = {
  Form: JoinForm,
  initial: (tables) => withInputs({ joins: [], columns: [] }, tables, []),
  withInputs,
  outputs: joinRoles,
};
