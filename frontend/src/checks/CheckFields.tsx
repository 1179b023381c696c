import { Group, Radio, Select, TagsInput, TextInput } from "@mantine/core";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { FormulaField } from "../recipes/FormulaField";
import { ColumnSelect, ColumnsSelect, type ErrorAt } from "../recipes/form";
import { counterpart, type Draft, isOrdered } from "./drafts";

interface Props {
  item: Item;
  draft: Draft;
  set: (fields: Partial<Draft>) => void;
  errorAt: ErrorAt;
}

/** The settings that differ from type to type. */
export function CheckFields(props: Props) {
  const { item, draft, set, errorAt } = props;
  const schema = item.schema ?? [];
  const several = (
    <ColumnsSelect
      label="Columns"
      columns={schema}
      value={draft.columns}
      onChange={(columns) => set({ columns })}
      error={errorAt("columns")}
    />
  );
  const one = (
    <ColumnSelect
      label="Column"
      flex="none"
      columns={draft.type === "range" ? schema.filter(isOrdered) : schema}
      value={draft.columns[0] ?? null}
      onChange={(column) => set({ columns: [column] })}
      error={errorAt("column")}
    />
  );
  switch (draft.type) {
    case "row_count":
      return <Bounds {...props} />;
    case "range":
      return (
        <>
          {one}
          <Bounds {...props} />
        </>
      );
    case "allowed_values":
      return (
        <>
          {one}
          <TagsInput
            label="Values"
            placeholder="Type one, then press Enter"
            splitChars={[]}
            isDuplicate={(value, values) => values.includes(value)}
            value={draft.values}
            onChange={(values) => set({ values })}
            error={errorAt("values")}
          />
        </>
      );
    case "present_in":
      return (
        <>
          {several}
          <Lookup {...props} />
        </>
      );
    case "formula":
      return (
        <>
          <Radio.Group
            label="Must be true"
            value={draft.over}
            onChange={(over) => set({ over: over as Draft["over"] })}
          >
            <Group mt={4}>
              <Radio value="row" label="For every row" />
              <Radio value="dataset" label="Of all rows together" />
            </Group>
          </Radio.Group>
          <FormulaField
            columns={schema}
            aggregates={draft.over === "dataset"}
            placeholder={draft.over === "row" ? "shipped >= ordered" : "sum(amount) > 0"}
            value={draft.formula}
            onChange={(formula) => set({ formula })}
            error={errorAt("formula")}
          />
        </>
      );
    default:
      return several;
  }
}

const EXAMPLES: Record<string, string> = {
  date: "2025-12-31",
  time: "18:30",
  timestamp: "2025-12-31 18:30",
  timestamptz: "2025-12-31 18:30",
};

function Bounds({ item, draft, set, errorAt }: Props) {
  const column = item.schema?.find((each) => each.name === draft.columns[0]);
  const example = draft.type === "range" && EXAMPLES[column?.type ?? ""];
  return (
    <Group grow align="start">
      {(["min", "max"] as const).map((field) => (
        <TextInput
          key={field}
          label={field === "min" ? "Minimum" : "Maximum"}
          placeholder={example ? `Like ${example}` : "None"}
          value={draft[field]}
          onChange={(event) => set({ [field]: event.target.value })}
          error={errorAt(field)}
        />
      ))}
    </Group>
  );
}

function Lookup({ draft, set, errorAt }: Props) {
  const { items } = useGraph();
  const datasets = [...items.values()].filter((each) => each.kind === "dataset");
  const other = items.get(draft.dataset);
  return (
    <>
      <Select
        label="Other dataset"
        placeholder="Choose a dataset"
        searchable
        data={datasets.map(({ id, name }) => ({ value: id, label: name }))}
        value={draft.dataset || null}
        onChange={(dataset) => dataset && set({ dataset })}
        error={errorAt("dataset")}
      />
      {other &&
        draft.columns.map((column, at) => (
          <ColumnSelect
            key={column}
            label={`Look ${column} up in`}
            flex="none"
            columns={other.schema ?? []}
            value={counterpart(draft, column)}
            onChange={(name) => set({ counterparts: { ...draft.counterparts, [column]: name } })}
            error={errorAt(`dataset_columns.${at}`)}
          />
        ))}
    </>
  );
}
