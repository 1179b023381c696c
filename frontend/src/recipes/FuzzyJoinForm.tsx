import { Checkbox, Group, Select, Text, TextInput } from "@mantine/core";
import { scalarText } from "../api/exact";
import type { Schemas } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import {
  ColumnSelect,
  type Editor,
  FieldRow,
  type FormProps,
  options,
  Section,
  type Table,
} from "./form";

type Settings = Schemas["FuzzyJoinSettings"];

const SIDES = ["left", "right"] as const;
const MEASURES = {
  distance: { field: "max_distance", hint: "An edit inserts, removes or replaces one character." },
  similarity: {
    field: "min_similarity",
    hint: "From 0 to 1: the share of the longer text that needs no edit.",
  },
} as const;

const texts = (table?: Table) => table?.columns.filter((each) => each.type === "string") ?? [];

function FuzzyJoinForm({ settings, onChange, tables, errorAt, findings }: FormProps<Settings>) {
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  const { field, hint } = MEASURES[settings.measure];
  if (tables.length < 2) return null;
  return (
    <>
      <Section title="Similar text">
        <FieldRow>
          {SIDES.map((side, index) => (
            <ColumnSelect
              key={side}
              label={`In ${tables[index]?.name}`}
              labelProps={{ className: "ellipsis", display: "block" }}
              miw={0}
              columns={texts(tables[index])}
              nothingFoundMessage="No such column of text"
              value={settings[side]}
              error={settings[side] && errorAt(side)}
              onChange={(name) => set({ [side]: name })}
            />
          ))}
        </FieldRow>
        <FieldRow>
          <Select
            aria-label="Measure"
            flex={1}
            data={options({ distance: "Edits at most", similarity: "Similarity at least" })}
            value={settings.measure}
            onChange={(measure) => set({ measure: measure as Settings["measure"] })}
          />
          <TextInput
            aria-label="Threshold"
            flex={1}
            value={scalarText(settings[field])}
            error={errorAt(field)}
            onChange={(event) => set({ [field]: event.target.value })}
          />
        </FieldRow>
        <Text size="xs" c="dimmed">
          {hint}
        </Text>
        <Group>
          <Checkbox
            label="Ignore case"
            checked={settings.ignore_case}
            onChange={(event) => set({ ignore_case: event.target.checked })}
          />
          <Checkbox
            label="Ignore accents"
            checked={settings.ignore_accents}
            onChange={(event) => set({ ignore_accents: event.target.checked })}
          />
        </Group>
        {settings.equal.map((pair, at) => (
          <FieldRow key={at}>
            {SIDES.map((side, index) => (
              <ColumnSelect
                key={side}
                aria-label={`Equal column of ${tables[index]?.name}`}
                leftSection={index ? "=" : undefined}
                columns={tables[index]?.columns ?? []}
                value={pair[side]}
                error={pair[side] && errorAt(`equal.${at}.${side}`)}
                onChange={(name) => set({ equal: patched(settings.equal, at, { [side]: name }) })}
              />
            ))}
            <RemoveButton
              label="Remove these columns"
              onClick={() => set({ equal: without(settings.equal, at) })}
            />
          </FieldRow>
        ))}
        <AddButton
          label="Add columns that must be equal"
          onClick={() => set({ equal: [...settings.equal, { left: "", right: "" }] })}
        />
        <Text size="sm" role="status">
          {findings[0]?.message}
        </Text>
      </Section>
      <Section title="Result">
        <FieldRow>
          <Select
            aria-label="Matches"
            flex={1}
            data={options({ best: "The best match", all: "All matches" })}
            value={settings.matches}
            onChange={(matches) => set({ matches: matches as Settings["matches"] })}
          />
          <Select
            aria-label="Rows without a match"
            flex={1}
            data={options({ left: "Keep unmatched rows", inner: "Drop unmatched rows" })}
            value={settings.type}
            onChange={(type) => set({ type: type as Settings["type"] })}
          />
        </FieldRow>
        <TextInput
          label="Column for the score"
          placeholder="None"
          value={settings.score_column}
          error={errorAt("score_column")}
          onChange={(event) => set({ score_column: event.target.value })}
        />
      </Section>
    </>
  );
}

/** Columns of the same name, or else the only ones that there are. */
function guess([left, right]: Table[]) {
  const [a, b] = [texts(left), texts(right)];
  const shared = a.find(({ name }) => b.some((each) => each.name === name))?.name;
  const only = (columns: typeof a) => (columns.length === 1 && columns[0]?.name) || "";
  return { left: shared ?? only(a), right: shared ?? only(b) };
}

export const fuzzyJoinEditor: Editor<Settings> = {
  Form: FuzzyJoinForm,
  initial: (tables) => ({
    ...guess(tables),
    measure: "distance",
    max_distance: 2,
    min_similarity: 0.8,
    ignore_case: true,
    ignore_accents: true,
    equal: [],
    matches: "best",
    type: "left",
    score_column: "score",
  }),
  withInputs: (settings, tables) => {
    const { left, right } = guess(tables);
    return { ...settings, left: settings.left || left, right: settings.right || right };
  },
};
