import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { PostgreSQL, schemaCompletionSource } from "@codemirror/lang-sql";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Input, Paper } from "@mantine/core";
import CodeMirror, { EditorView, keymap } from "@uiw/react-codemirror";
import { useEffect, useMemo, useState } from "react";
import type { Schemas } from "../api/types";
import { type Editor, type FormProps, Section, type Table, VariableHint } from "./form";

type Settings = Schemas["SqlSettings"];

const look = EditorView.theme({
  "&": { fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)", lineHeight: "1.6" },
  ".cm-tooltip": {
    overflow: "hidden",
    border: "1px solid var(--line)",
    borderRadius: "8px",
    background: "var(--surface)",
    boxShadow: "var(--mantine-shadow-md)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 10px" },
  ".cm-completionMatchedText": { fontWeight: "700", textDecoration: "none" },
  ".cm-gutters": { background: "var(--canvas)", borderColor: "var(--line)" },
});

function complete(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function SqlForm({ settings, onChange, tables, problem, errorAt }: FormProps<Settings>) {
  const [view, setView] = useState<EditorView | null>(null);
  const names = JSON.stringify(
    tables.map((table) => [table.name, table.columns.map((each) => each.name)]),
  );
  const extensions = useMemo(() => {
    const schema: Record<string, string[]> = Object.fromEntries(JSON.parse(names));
    const columns = [...new Set(Object.values(schema).flat())];
    const bare = columns.map((label) => ({
      label,
      apply: quoted(label),
      type: "property",
      boost: 1,
    }));
    return [
      PostgreSQL.language,
      // Nothing is selected until an arrow key says so. Else Enter would replace a finished word.
      autocompletion({
        override: [schemaCompletionSource({ dialect: PostgreSQL, schema, tables: bare })],
        selectOnOpen: false,
        icons: false,
      }),
      keymap.of([{ key: "Tab", run: complete }]),
      lintGutter(),
      look,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Query" }),
    ];
  }, [names]);

  const error = errorAt("query");
  const line = error ? problem?.line : null;
  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const at = line && line <= doc.lines ? doc.line(line) : null;
    const marks =
      at && error ? [{ from: at.from, to: at.to, severity: "error" as const, message: error }] : [];
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, line, error]);

  return (
    <Section title="Query">
      <Paper withBorder className="code-field">
        <CodeMirror
          height="max(200px, 100vh - 440px)"
          value={settings.query}
          onChange={(query) => onChange({ query })}
          extensions={extensions}
          basicSetup={{ autocompletion: false, foldGutter: false, highlightActiveLine: false }}
          indentWithTab={false}
          onCreateEditor={setView}
        />
      </Paper>
      {error && <Input.Error className="message">{error}</Input.Error>}
      <VariableHint>
        One query in DuckDB's dialect, where each input is a table. Tab completes a name.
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
