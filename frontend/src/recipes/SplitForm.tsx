import { Checkbox, Group, Paper, SegmentedControl, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { formatNumber } from "../shell/format";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import { BLANK_CONDITION, ConditionList, filledIn, MatchSelect } from "./ConditionList";
import { ColumnSelect, type Editor, type FormProps, options, Section, VariableHint } from "./form";
import { originsOf, splitRoles } from "./outputRoles";
import { GivenInput, SeedInput } from "./rowFields";
import { idOf, SplitValues, useColumnValues } from "./SplitValues";

type Settings = Schemas["SplitSettings"];
type Part = Schemas["SplitPart"];

const WAYS: Record<Settings["by"], string> = {
  value: "By value",
  filter: "By filter",
  ratio: "By ratio",
};
const BLANK: Part = { values: [], match: "all", conditions: [], ratio: null, discard: false };
/** Beyond this many values, a dataset for each is a job for partitions. */
const MOST_AT_ONCE = 20;

/** With a condition to fill in just where the form shows one. */
function fitted(part: Part, by: Settings["by"]): Part {
  const conditions = filledIn(part);
  const blank = by === "filter" && !conditions.length;
  return { ...part, conditions: blank ? [BLANK_CONDITION] : conditions };
}

function SplitForm({ settings, onChange, tables, draft, errorAt }: FormProps<Settings>) {
  const { by, parts, column, remainder } = settings;
  const columns = tables[0]?.columns ?? [];
  const known = by === "value" && columns.some((each) => each.name === column);
  const { data, error } = useColumnValues(draft, known ? column : undefined);
  const taken = new Set(parts.flatMap((part) => part.values.map(idOf)));
  const offered = data?.values.filter((each) => !taken.has(idOf(each.value))) ?? [];
  const positions = parts.map((_, index) => index);
  const roles = splitRoles(settings);

  /** `ids` are the parts' former positions, if they move. */
  function set(fields: Partial<Settings>, ids?: number[]) {
    const next = { ...settings, ...fields };
    // A recipe needs an output.
    next.remainder ||= next.parts.every((part) => part.discard);
    onChange(next, originsOf(roles, splitRoles(next, ids)));
  }

  function setBy(next: Settings["by"]) {
    const unshared = next === "ratio" && parts.every((part) => part.ratio === null);
    const share = parts.length > 1 ? Math.floor(100 / (parts.length + Number(remainder))) : 80;
    const ratio = unshared ? { ratio: `${share}%` } : {};
    set({ by: next, parts: parts.map((part) => ({ ...fitted(part, next), ...ratio })) });
  }

  function addEachValue() {
    const waiting = offered.map((each) => [each.value]);
    const filled = parts.map((part) =>
      part.values.length ? part : { ...part, values: waiting.shift() ?? [] },
    );
    set({ parts: [...filled, ...waiting.map((values) => ({ ...BLANK, values }))] });
  }

  return (
    <>
      <Section title="Split">
        <SegmentedControl
          aria-label="Split by"
          data={options(WAYS)}
          value={by}
          onChange={(next) => setBy(next as Settings["by"])}
        />
        {by === "value" && (
          <ColumnSelect
            aria-label="Column"
            flex="none"
            columns={columns}
            value={column}
            error={column && errorAt("column")}
            description={
              error
                ? `Its values cannot be listed, so type them. ${error.message}`
                : data &&
                  data.total > data.values.length &&
                  `The commonest of its ${formatNumber(data.total)} values are offered. Type others.`
            }
            inputWrapperOrder={["input", "description", "error"]}
            onChange={(name) => set({ column: name })}
          />
        )}
        {by === "filter" && (
          <Text size="xs" c="dimmed">
            A row goes to the first part whose conditions it meets.
          </Text>
        )}
        {by === "ratio" && (
          <SeedInput
            value={settings.seed}
            error={errorAt("seed")}
            onChange={(seed) => set({ seed })}
          />
        )}
      </Section>
      <Section title="Parts">
        {parts.map((part, index) => {
          const name = `Part ${index + 1}`;
          const setPart = (fields: Partial<Part>) => set({ parts: patched(parts, index, fields) });
          const partError = (field: string) => errorAt(`parts.${index}.${field}`);
          return (
            <Paper key={index} withBorder p={8} pt={2} role="group" aria-label={name}>
              <Stack gap={by === "filter" ? 8 : 2}>
                <Group gap="xs" wrap="nowrap" mih={36}>
                  <Text size="sm" fw={550} mr="auto">
                    {name}
                  </Text>
                  <Checkbox
                    size="xs"
                    label="Discard these rows"
                    checked={part.discard}
                    onChange={(event) => setPart({ discard: event.target.checked })}
                  />
                  {parts.length > 1 && (
                    <RemoveButton
                      label={`Remove part ${index + 1}`}
                      onClick={() =>
                        set({ parts: without(parts, index) }, without(positions, index))
                      }
                    />
                  )}
                </Group>
                {by === "value" && (
                  <SplitValues
                    value={part.values}
                    offered={offered}
                    error={partError("values")}
                    onChange={(values) => setPart({ values })}
                  />
                )}
                {by === "filter" && (
                  <>
                    {part.conditions.length > 1 && <MatchSelect value={part} onChange={setPart} />}
                    <ConditionList
                      value={part}
                      columns={columns}
                      errorAt={partError}
                      onChange={setPart}
                    />
                  </>
                )}
                {by === "ratio" && (
                  <GivenInput
                    aria-label="Share"
                    placeholder="A share of the rows, such as 10%"
                    value={part.ratio}
                    error={partError("ratio")}
                    onChange={(ratio) => setPart({ ratio })}
                  />
                )}
              </Stack>
            </Paper>
          );
        })}
        <Group gap={4}>
          <AddButton
            label="Add part"
            onClick={() => set({ parts: [...parts, fitted(BLANK, by)] })}
          />
          {offered.length > 1 && offered.length <= MOST_AT_ONCE && (
            <AddButton label="Add a part for each value" onClick={addEachValue} />
          )}
        </Group>
        <Checkbox
          label="Keep the remainder"
          description="A further output gets the rows that no part takes."
          checked={remainder}
          disabled={parts.every((part) => part.discard)}
          onChange={(event) => set({ remainder: event.target.checked })}
        />
        <VariableHint />
      </Section>
    </>
  );
}

export const splitEditor: Editor<Settings> = {
  Form: SplitForm,
  initial: () => ({ by: "value", column: "", seed: 1, parts: [BLANK], remainder: true }),
  outputs: (settings) => splitRoles(settings),
};
