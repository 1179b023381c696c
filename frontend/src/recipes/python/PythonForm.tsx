import { Anchor, Code, Input, NumberInput, Text } from "@mantine/core";
import { useEffect, useRef } from "react";
import { PythonCode } from "../../access/PythonCode";
import { useGraph } from "../../flow/queries";
import { CodeField } from "../CodeField";
import { type Editor, FieldRow, type FormProps, Section } from "../form";
import { recipeKind } from "../kinds";
import { namesInCode, type Settings, starter, starterOutput, withOutputRenamed } from "./code";
import { usePythonLanguage } from "./language";
import { PythonPreview } from "./PythonPreview";
import { useTrial } from "./useTrial";

const LIMITS = [
  { name: "time_limit_seconds", label: "Time, in seconds", min: 1, max: 30 * 24 * 3600 },
  { name: "memory_limit_mb", label: "Memory, in MB", min: 256, max: 2 ** 24 },
] as const;

/** While an output's name is being typed, the code follows it. Untouched code follows its kind. */
function useFollowingNames(
  { settings, onChange, tables, draft }: FormProps<Settings>,
  names: string[],
) {
  const suggested = draft.id ? undefined : starterOutput(settings.code, tables);
  const known = useRef(suggested ? [suggested] : names);
  useEffect(() => {
    if (names.includes("") || new Set(names).size < names.length) return;
    const before = known.current;
    known.current = names;
    if (before.length !== names.length) return;
    const renamed = names.reduce((code, name, index) => {
      const former = before[index] ?? name;
      return names.includes(former) ? code : withOutputRenamed(code, former, name);
    }, settings.code);
    const untouched = starterOutput(renamed, tables);
    const toFolder = draft.output_kinds?.[names.indexOf(untouched ?? "")] === "folder";
    const code = untouched === undefined ? renamed : starter(tables, untouched, toFolder);
    if (code !== settings.code) onChange({ ...settings, code });
  });
}

function FormerNames({ settings, onChange, outputNames, errorAt }: FormProps<Settings>) {
  const pairs = Object.entries(settings.output_aliases);
  function forget(alias: string, name: string) {
    const output_aliases = Object.fromEntries(pairs.filter(([each]) => each !== alias));
    onChange({ ...settings, output_aliases, code: withOutputRenamed(settings.code, alias, name) });
  }
  return (
    <>
      {pairs
        .filter(([, name]) => outputNames.includes(name))
        .map(([alias, name]) => (
          <Text key={alias} size="xs" c="dimmed">
            The code knows {name} by its former name, <Code>{alias}</Code>.{" "}
            <Anchor component="button" inherit onClick={() => forget(alias, name)}>
              Use the new name
            </Anchor>
          </Text>
        ))}
      {errorAt("output_aliases") && <Input.Error>{errorAt("output_aliases")}</Input.Error>}
    </>
  );
}

function PythonForm(props: FormProps<Settings>) {
  const { settings, onChange, tables, dimensions, problem, errorAt } = props;
  const outputs = namesInCode(settings, props.outputNames);
  useFollowingNames(props, outputs);
  const folders = [
    ...tables.filter((each) => each.isFolder).map((each) => each.name),
    ...outputs.filter((_, index) => props.draft.output_kinds?.[index] === "folder"),
  ];
  const language = usePythonLanguage({
    inputs: tables.map((each) => each.name),
    outputs,
    folders,
    variables: Object.keys(useGraph().settings.variables),
    partition: dimensions.map((each) => each.name),
    columns: tables.flatMap((each) => each.columns),
  });
  const { trial } = useTrial(props);
  const raised = trial?.code === settings.code && trial.problem?.field === "settings.code";
  const fault = errorAt("code") ? problem : raised ? trial.problem : null;
  const [dimension] = dimensions;

  return (
    <>
      <Section title="Code">
        <PythonCode>
          <CodeField
            label="Code"
            height="max(220px, 100vh - 470px)"
            value={settings.code}
            onChange={(code) => onChange({ ...settings, code })}
            language={language}
            error={fault?.message}
            line={fault?.line}
          />
        </PythonCode>
        <FormerNames {...props} />
        {folders.length > 0 && (
          <Text size="xs" c="dimmed">
            Read a folder with <Code>list()</Code> and <Code>read_bytes(path)</Code>, and write one
            with <Code>write_bytes(path, data)</Code>. Both have <Code>open(path)</Code>, and{" "}
            <Code>path()</Code> for libraries that need a file on disk.
          </Text>
        )}
        <Text size="xs" c="dimmed">
          Tab completes a name. For more rows than fit in memory, loop over <Code>batches()</Code>{" "}
          and write each. You can also import <Code>variables</Code>
          {dimension ? ", " : " and "}
          <Code>progress</Code>
          {dimension ? (
            <>
              {" "}
              and <Code>partition</Code>: <Code>{`partition["${dimension.name}"]`}</Code> is the one
              that is being built.
            </>
          ) : (
            "."
          )}
        </Text>
      </Section>
      <Section title="Limits">
        <FieldRow>
          {LIMITS.map(({ name, ...field }) => (
            <NumberInput
              key={name}
              {...field}
              flex={1}
              hideControls
              allowDecimal={false}
              allowNegative={false}
              thousandSeparator=","
              value={settings[name] || ""}
              error={
                errorAt(name) &&
                `Enter a number from ${field.min} to ${field.max.toLocaleString("en")}.`
              }
              onChange={(value) => onChange({ ...settings, [name]: Number(value) })}
            />
          ))}
        </FieldRow>
      </Section>
    </>
  );
}

export const pythonEditor: Editor<Settings> = {
  Form: PythonForm,
  Preview: PythonPreview,
  initial: (tables) => ({
    code: starter(
      tables,
      tables[0] ? `${tables[0].name}_${recipeKind("python").suffix}` : "result",
    ),
    output_aliases: {},
    time_limit_seconds: 3600,
    memory_limit_mb: 4096,
  }),
  withInputs(settings, tables, _, former) {
    const output = starterOutput(settings.code, former);
    return output === undefined ? settings : { ...settings, code: starter(tables, output) };
  },
  outputs: "free",
  wide: true,
};
