import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  insertCompletionText,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { PostgreSQL, schemaCompletionSource } from "@codemirror/lang-sql";
import { Code } from "@mantine/core";
import { type EditorView, keymap } from "@uiw/react-codemirror";
import { useMemo } from "react";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { CodeField } from "./CodeField";
import { type Editor, type FormProps, Section, type Table, VariableHint } from "./form";

type Settings = Schemas["SqlSettings"];

function complete(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function variableSource(names: string[]): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(/\$(\{[\w.]*)?/);
    if (!typed) return null;
    // The editor closes a brace as soon as it is opened.
    const closed = context.state.sliceDoc(context.pos, context.pos + 1) === "}";
    return {
      from: typed.from,
      options: names.map((name) => ({
        label: `\${${name}}`,
        boost: name.startsWith("partition.") ? 1 : 0,
        apply(view, { label }, from, to) {
          view.dispatch(insertCompletionText(view.state, label, from, closed ? to + 1 : to));
        },
      })),
    };
  };
}

function SqlForm(props: FormProps<Settings>) {
  const { settings, onChange, tables, dimensions, problem, errorAt } = props;
  const partitioned = dimensions.length > 0 || tables.some((table) => table.partitioned);
  const lines = settings.query.split("\n").length;
  const targets = dimensions.map((each) => `partition.${each.name}`);
  const variables = JSON.stringify([...targets, ...Object.keys(useGraph().settings.variables)]);
  const names = JSON.stringify(
    tables.map((table) => [table.name, table.columns.map((each) => each.name)]),
  );
  const language = useMemo(() => {
    const schema: Record<string, string[]> = Object.fromEntries(JSON.parse(names));
    const columns = [...new Set(Object.values(schema).flat())];
    const bare = columns.map((label) => ({
      label,
      apply: quoted(label),
      type: "property",
      boost: 1,
    }));
    const inBraces = variableSource(JSON.parse(variables));
    const inSchema = schemaCompletionSource({ dialect: PostgreSQL, schema, tables: bare });
    return [
      PostgreSQL.language,
      // Nothing is selected until an arrow key says so. Else Enter would replace a finished word.
      autocompletion({
        override: [(context) => inBraces(context) ?? inSchema(context)],
        selectOnOpen: false,
        icons: false,
      }),
      keymap.of([{ key: "Tab", run: complete }]),
    ];
  }, [names, variables]);

  return (
    <Section title="Query">
      <CodeField
        label="Query"
        height={
          partitioned
            ? `clamp(150px, ${lines * 21 + 40}px, 100vh - 440px)`
            : "max(200px, 100vh - 440px)"
        }
        value={settings.query}
        onChange={(query) => onChange({ query })}
        language={language}
        error={errorAt("query")}
        line={problem?.line}
      />
      <VariableHint>
        One query in DuckDB's dialect, where each input is a table. Tab completes a name.
        {targets[0] && (
          <>
            {" "}
            <Code>{`'\${${targets[0]}}'`}</Code> is the partition that is being built.
          </>
        )}
      </VariableHint>
    </Section>
  );
}

const RESERVED =
  /^(all|and|any|as|case|check|column|default|desc|end|from|group|in|limit|offset|on|or|order|select|table|to|union|user|where|window|with)$/i;

function quoted(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name)
    ? name
    : `"${name.replaceAll('"', '""')}"`;
}

function initial([first]: Table[]): Settings {
  return { query: first ? `select *\nfrom ${quoted(first.name)}\n` : "select 1 as one\n" };
}

export const sqlEditor: Editor<Settings> = {
  Form: SqlForm,
  initial,
  withInputs: (settings, tables, _, former) =>
    settings.query === initial(former).query ? initial(tables) : settings,
  wide: true,
};
