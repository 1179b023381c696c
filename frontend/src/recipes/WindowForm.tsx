import { Checkbox, Paper, Select, Stack, Text, TextInput } from "@mantine/core";
import { scalarText } from "../api/exact";
import type { Column, Schemas } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import { AGGREGATES, columnsFor, NameFields } from "./AggregatesField";
import { asGiven, FrameFields, Lead } from "./FrameFields";
import {
  ColumnSelect,
  ColumnsSelect,
  type Editor,
  type ErrorAt,
  FieldRow,
  type FormProps,
  options,
  Section,
} from "./form";
import { PreviewPane } from "./PreviewPane";
import { SortKeysField } from "./SortKeysField";

type Settings = Schemas["WindowSettings"];
type Computed = Schemas["WindowColumn"];

const NUMBERINGS = {
  row_number: "Row number",
  rank: "Rank",
  dense_rank: "Dense rank",
  percent_rank: "Percent rank",
  ntile: "Equal buckets (ntile)",
};
const SHIFTS = { lag: "Previous value (lag)", lead: "Next value (lead)" };
const FUNCTIONS = [
  { group: "Number and rank", items: options(NUMBERINGS) },
  { group: "From another row", items: options(SHIFTS) },
  { group: "Total, running or moving", items: options(AGGREGATES) },
];
const HINTS: Record<string, string> = {
  row_number: "1, 2, 3, 4, even where rows tie",
  rank: "Ties share a rank: 1, 2, 2, 4",
  dense_rank: "Ties share a rank, without gaps: 1, 2, 2, 3",
  percent_rank: "The rank on a scale from 0 to 1",
};
const FRAME_WORDS = { whole: "", running: "running", rows: "moving", range: "moving" };

const ROW_NUMBER: Computed = {
  function: "row_number",
  column: null,
  name: "",
  offset: 1,
  buckets: 4,
  separator: ", ",
  frame: { type: "whole", preceding: null, following: 0, unit: "day" },
};

function defaultName({ function: name, column, frame }: Computed): string {
  if (name in NUMBERINGS) return name;
  return [column, name in AGGREGATES && FRAME_WORDS[frame.type], name].filter(Boolean).join("_");
}

interface Props {
  value: Computed;
  onChange: (fields: Partial<Computed>) => void;
  onRemove?: () => void;
  columns: Column[];
  sortedBy?: Column;
  errorAt: ErrorAt;
}

function ComputedFields({ value, onChange, onRemove, columns, sortedBy, errorAt }: Props) {
  const { function: name, column } = value;
  const ofRows = name === "count" && column === null;
  const number = (field: "offset" | "buckets", label: string, lead: string, tail: string) => (
    <TextInput
      aria-label={label}
      styles={{ wrapper: { width: 76, margin: 0 }, error: { margin: "5px 0 0 44px" } }}
      inputContainer={(input) => (
        <FieldRow>
          <Lead>{lead}</Lead>
          {input}
          <Text size="sm" c="dimmed" lh="36px">
            {tail}
          </Text>
        </FieldRow>
      )}
      value={scalarText(value[field])}
      error={errorAt(field)}
      onChange={(event) => onChange({ [field]: asGiven(event.target.value) })}
    />
  );
  const rows = value.offset === 1 ? "row" : "rows";
  return (
    <Paper withBorder p={8} role="group" aria-label="New column">
      <Stack gap={6}>
        <FieldRow>
          <Select
            aria-label="Function"
            flex={1}
            maxDropdownHeight={320}
            comboboxProps={{ width: 240, position: "bottom-start" }}
            description={HINTS[name]}
            inputWrapperOrder={["input", "description"]}
            data={FUNCTIONS}
            value={ofRows ? "rows" : name}
            onChange={(next) => {
              // Whoever has chosen an order, and then a total, most likely wants it running.
              const running = sortedBy && !(name in AGGREGATES) && value.frame.type === "whole";
              onChange({
                ...(next === "rows"
                  ? { function: "count", column: null }
                  : { function: next as Computed["function"], column: column ?? "" }),
                ...(running && { frame: { ...value.frame, type: "running" } }),
              });
            }}
          />
          {!ofRows && !(name in NUMBERINGS) && (
            <ColumnSelect
              aria-label="Column"
              columns={columnsFor(name, columns, column)}
              value={column}
              error={column && errorAt("column")}
              onChange={(next) => onChange({ column: next })}
            />
          )}
          {onRemove && <RemoveButton label="Remove column" onClick={onRemove} />}
        </FieldRow>
        {name === "ntile" && number("buckets", "Buckets", "into", "buckets, numbered from 1")}
        {name in SHIFTS &&
          number("offset", "Offset", "from", `${rows} ${name === "lag" ? "before" : "after"}`)}
        {name in AGGREGATES && (
          <FrameFields
            value={value.frame}
            onChange={(frame) => onChange({ frame })}
            sortedBy={sortedBy}
            error={errorAt("frame")}
            errorAt={(field) => errorAt(`frame.${field}`)}
          />
        )}
        <NameFields
          {...{ value, onChange }}
          placeholder={defaultName(value)}
          error={errorAt("name")}
        />
      </Stack>
    </Paper>
  );
}

function WindowForm({ settings, onChange, tables, errorAt }: FormProps<Settings>) {
  const columns = tables[0]?.columns ?? [];
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  const { order, columns: computed } = settings;
  const runningSum: Computed = {
    ...ROW_NUMBER,
    function: "sum",
    column: "",
    frame: { ...ROW_NUMBER.frame, type: "running" },
  };
  return (
    <>
      <Section title="A window for each">
        <ColumnsSelect
          aria-label="Keys"
          placeholder="Choose columns, or none for all rows together"
          columns={columns}
          value={settings.group_by}
          error={errorAt("group_by")}
          onChange={(group_by) => set({ group_by })}
        />
      </Section>
      <Section title="Order within a window">
        {order.length === 0 && (
          <Text size="xs" c={errorAt("order") ? "red" : "dimmed"}>
            {errorAt("order") ?? "As in the input, unless you add a sort key."}
          </Text>
        )}
        <SortKeysField
          columns={columns}
          value={order}
          errorAt={(field) => errorAt(`order.${field}`)}
          onChange={(next) => set({ order: next })}
        />
        <Checkbox
          label="Sort the output this way too"
          checked={settings.sort_rows}
          onChange={(event) => set({ sort_rows: event.target.checked })}
        />
      </Section>
      <Section title="New columns">
        {computed.map((each, index) => (
          <ComputedFields
            key={index}
            value={each}
            columns={columns}
            sortedBy={columns.find(({ name }) => name === order[0]?.column)}
            errorAt={(field) => errorAt(`columns.${index}.${field}`)}
            onChange={(fields) => set({ columns: patched(computed, index, fields) })}
            onRemove={
              computed.length > 1 ? () => set({ columns: without(computed, index) }) : undefined
            }
          />
        ))}
        <AddButton label="Add column" onClick={() => set({ columns: [...computed, runningSum] })} />
      </Section>
    </>
  );
}

export const windowEditor: Editor<Settings> = {
  Form: WindowForm,
  initial: () => ({ group_by: [], order: [], columns: [ROW_NUMBER], sort_rows: true }),
  Preview: ({ settings, pane }) => (
    <PreviewPane
      {...pane}
      grid={{ marked: settings.columns.map((each) => each.name || defaultName(each)) }}
    />
  ),
};
