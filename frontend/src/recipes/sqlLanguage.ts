/** Highlighting and completion, for queries and formulas. */
import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  insertCompletionText,
  moveCompletionSelection,
  selectedCompletion,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { PostgreSQL, schemaCompletionSource } from "@codemirror/lang-sql";
import { useQuery } from "@tanstack/react-query";
import { type EditorView, keymap } from "@uiw/react-codemirror";
import { useContext, useMemo } from "react";
import { api, ok } from "../api/client";
import type { Column, Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { type Table, TargetDimensions } from "./form";

export type SqlFunction = Schemas["SqlFunction"];

export function useFunctions(): SqlFunction[] {
  const queryFn = () => ok(api.GET("/api/v1/functions/"));
  return useQuery({ queryKey: ["functions"], queryFn, staleTime: Infinity }).data?.functions ?? [];
}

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

export function useSqlLanguage(tables: Table[], columns: Column[], functions: SqlFunction[]) {
  const namesOf = (named: { name: string }[]) => [...new Set(named.map((each) => each.name))];
  const targets = useContext(TargetDimensions).map((each) => `partition.${each.name}`);
  const offered = {
    schema: Object.fromEntries(tables.map((table) => [table.name, namesOf(table.columns)])),
    columns: namesOf(columns),
    functions: namesOf(functions),
    variables: [...targets, ...Object.keys(useGraph().settings.variables)],
  };
  const text = JSON.stringify(offered);
  return useMemo(() => {
    const { schema, columns, functions, variables }: typeof offered = JSON.parse(text);
    const bare = [
      ...columns.map((label) => ({ label, apply: quoted(label), boost: 9 })),
      ...functions.map((label) =>
        snippetCompletion(`${label}(#{})`, { label, detail: "function" }),
      ),
    ];
    const inBraces = variableSource(variables);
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
  }, [text]);
}

const RESERVED =
  /^(all|and|any|as|case|check|column|default|desc|end|from|group|in|limit|offset|on|or|order|select|table|to|union|user|where|window|with)$/i;

export function quoted(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name)
    ? name
    : `"${name.replaceAll('"', '""')}"`;
}
