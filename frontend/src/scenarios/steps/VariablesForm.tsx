import { Autocomplete, Group, Input, Select, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { exactNumber, scalarText } from "../../api/exact";
import { useGraph } from "../../flow/queries";
import { wallClock } from "../../partitions/periods";
import { isNumber, typeOf, VARIABLE_TYPES } from "../../projects/variables";
import { FormulaField } from "../../recipes/FormulaField";
import { AddButton, RemoveButton } from "../../shell/ListButtons";
import { patched, without } from "../../shell/lists";
import { below, messageAt, type PartProps } from "../faults";
import { NodeField } from "../fields";
import type { Assignment, StepOf } from "../types";
import { UNASSIGNED } from "./catalogue";
import { KEYWORDS, periodOf } from "./keywords";

const ORIGINS = [
  ...VARIABLE_TYPES,
  { value: "period", label: "A period" },
  { value: "dataset", label: "From a dataset" },
];

const FIRST: Record<string, Partial<Assignment>> = {
  text: { value: "" },
  number: { value: 0 },
  boolean: { value: true },
  period: { period: "PREVIOUS_DAY" },
  dataset: { dataset: "", formula: "" },
};

const PERIODS = Object.values(KEYWORDS)
  .flatMap((each) => Object.keys(each))
  .filter((keyword) => !keyword.includes("/"));

function originOf({ value, period, dataset }: Assignment): string {
  return dataset !== null ? "dataset" : period !== null ? "period" : typeOf(value);
}

export function VariablesForm({ value: step, set, faults }: PartProps<StepOf<"set_variables">>) {
  const { variables } = step;
  return (
    <>
      {variables.map((each, index) => (
        <Group key={index} gap={6} wrap="nowrap" align="start">
          <AssignmentFields
            value={each}
            set={(fields) => set({ variables: patched(variables, index, fields) })}
            faults={below(faults, `variables.${index}`)}
          />
          {variables.length > 1 && (
            <RemoveButton
              label="Remove variable"
              onClick={() => set({ variables: without(variables, index) })}
            />
          )}
        </Group>
      ))}
      <Group justify="space-between" wrap="nowrap">
        <AddButton
          label="Add variable"
          onClick={() => set({ variables: [...variables, UNASSIGNED] })}
        />
        <Text size="xs" c="dimmed">
          These are the project's variables. They keep their new values after the run.
        </Text>
      </Group>
    </>
  );
}

function AssignmentFields(props: PartProps<Assignment>) {
  const { value: assignment, set, faults } = props;
  const graph = useGraph();
  const { name, dataset, formula } = assignment;
  const unwritten = messageAt(faults, "formula");
  return (
    <Stack gap={6} flex={1} miw={0}>
      <Group gap={6} wrap="nowrap" align="start">
        <Autocomplete
          aria-label="Variable name"
          placeholder="name"
          w={180}
          flex="none"
          data-first
          data={Object.keys(graph.settings.variables)}
          value={name}
          error={messageAt(faults, "name")}
          onChange={(next) => set({ name: next })}
        />
        <Select
          aria-label="Kind of value"
          w={150}
          flex="none"
          data={ORIGINS}
          value={originOf(assignment)}
          onChange={(origin) => set({ ...UNASSIGNED, name, value: null, ...FIRST[origin ?? ""] })}
        />
        <ValueField {...props} />
      </Group>
      {formula !== null && (
        <>
          <FormulaField
            aggregates
            placeholder="One value from all rows, such as max(day)"
            columns={graph.items.get(dataset ?? "")?.schema ?? []}
            value={formula}
            error={unwritten}
            onChange={(next) => set({ formula: next })}
          />
          {unwritten && !formula.trim() && <Input.Error>{unwritten}</Input.Error>}
        </>
      )}
    </Stack>
  );
}

function ValueField({ value: assignment, set, faults }: PartProps<Assignment>) {
  const graph = useGraph();
  const { value, period, dataset } = assignment;
  // Half a number, such as "1.", stands in the draft as NaN.
  const [typed, setTyped] = useState("");
  const origin = originOf(assignment);
  const shared = { "aria-label": "Variable value", flex: 1, error: messageAt(faults, "value") };
  if (origin === "null") return null;
  if (origin === "dataset") {
    return (
      <NodeField
        aria-label="Dataset"
        flex={1}
        placeholder="Choose a dataset"
        nodes={graph.datasets}
        value={dataset}
        error={messageAt(faults, "dataset")}
        onChange={(id) => id && set({ dataset: id })}
      />
    );
  }
  if (period !== null) {
    const now = periodOf(period, wallClock(graph.settings.timezone));
    return (
      <Autocomplete
        {...shared}
        data={PERIODS}
        filter={({ options }) => options}
        description={now && `A run now would set it to ${now}.`}
        value={period}
        error={messageAt(faults, "period")}
        onChange={(next) => set({ period: next })}
      />
    );
  }
  if (origin === "boolean") {
    return (
      <Select
        {...shared}
        data={["true", "false"]}
        value={String(value)}
        onChange={(text) => set({ value: text === "true" })}
      />
    );
  }
  return (
    <TextInput
      {...shared}
      placeholder="value"
      value={Number.isNaN(value) ? typed : scalarText(value)}
      onChange={({ target: { value: text } }) => {
        setTyped(text);
        set({ value: origin === "text" ? text : isNumber(text) ? exactNumber(text) : Number.NaN });
      }}
    />
  );
}
