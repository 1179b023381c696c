import { python } from "@codemirror/lang-python";
import { Code, Group, Input, Select, Stack, Text } from "@mantine/core";
import { Check } from "lucide-react";
import { PythonCode } from "../access/PythonCode";
import { NO_PYTHON } from "../access/reasons";
import type { Item, Problem } from "../api/types";
import { useGraph } from "../flow/queries";
import type { Dimension } from "../settings/dimensions";
import { CodeField } from "./CodeField";
import {
  counterpart,
  type Dependency,
  defaultFunction,
  type FunctionName,
  functionsFor,
  newDependency,
} from "./dependencies";
import { RangeFields } from "./RangeFields";
import { ValuesField } from "./ValuesField";

const PYTHON = python();

interface Props {
  input: Item;
  dimension: Dimension;
  output: Dimension[];
  /** Nothing stands for the default. */
  value: Dependency | undefined;
  onChange: (dependency: Dependency | undefined) => void;
  problem: Problem | null;
}

export function DependencyField({ input, dimension, output, value, onChange, problem }: Props) {
  const usual = defaultFunction(dimension, output);
  const chosen = value?.function ?? usual;
  const locked = !useGraph().snapshot.writes_python;
  const functions = functionsFor(dimension, output, chosen).map((each) => {
    if (locked && each.value === "python") return { ...each, hint: NO_PYTHON, disabled: true };
    return each.value === usual ? { ...each, label: `${each.label} (default)` } : each;
  });
  const error = problem?.message;
  return (
    <Stack gap={6} role="group" aria-label={`${dimension.name} of ${input.name}`}>
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" fw={500} w={64} flex="none" truncate title={dimension.name}>
          {dimension.name}
        </Text>
        <Select
          aria-label={`Which ${dimension.name} of ${input.name}`}
          flex={1}
          maxDropdownHeight={330}
          data={functions}
          renderOption={({ option, checked }) => (
            <Group justify="space-between" wrap="nowrap" w="100%">
              <div>
                <div>{option.label}</div>
                <Text size="xs" c="dimmed">
                  {functions.find((each) => each.value === option.value)?.hint}
                </Text>
              </div>
              {checked && <Check size={14} />}
            </Group>
          )}
          value={chosen}
          onChange={(name) => {
            if (name === chosen) return;
            onChange(
              name === usual ? undefined : newDependency(name as FunctionName, dimension, output),
            );
          }}
        />
      </Group>
      {value?.function === "time_range" && (
        <RangeFields {...{ value, onChange, dimension }} target={counterpart(dimension, output)} />
      )}
      {value?.function === "values" && (
        <ValuesField
          {...{ input, dimension }}
          value={value.values ?? ""}
          onChange={(values) => onChange({ ...value, values })}
        />
      )}
      {value?.function === "python" ? (
        <>
          <PythonCode>
            <CodeField
              label="Python function"
              language={PYTHON}
              value={value.code ?? ""}
              onChange={(code) => onChange({ ...value, code })}
              error={error}
              line={problem?.line}
            />
          </PythonCode>
          <Text size="xs" c="dimmed">
            <Code>partition</Code> has the values of the partition being built, by dimension, as
            text. Return one {dimension.period ?? "value"} or a list. The global{" "}
            <Code>variables</Code> has the project's variables.
          </Text>
        </>
      ) : (
        error && <Input.Error className="message">{error}</Input.Error>
      )}
    </Stack>
  );
}
