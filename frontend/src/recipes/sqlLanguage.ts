/** Highlighting and completion, for queries and formulas. */
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  insertCompletionText,
  moveCompletionSelection,
  selectedCompletion,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { PostgreSQL, schemaCompletionSource } from "@codemirror/lang-sql";
import { type EditorView, keymap } from "@uiw/react-codemirror";
import { useContext, useMemo, useRef } from "react";
import type { Column } from "../api/types";
import { useGraph } from "../flow/queries";
import { type Table, TargetDimensions } from "./form";
import { COMMON, type SqlFunction } from "./sqlFunctions";

export { useFunctions } from "./sqlFunctions";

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

/** In a formula every name is a column's or a function's, and one in quotes is a column's. */
function formulaSource(columns: Completion[], functions: Completion[]): CompletionSource {
  return ({ state, pos, explicit }) => {
    const before = state.sliceDoc(0, pos);
    const last = [...before.matchAll(/'[^']*'?|"[^"]*"?|--.*|[\p{L}\p{N}_]+/gu)].at(-1);
    const typed = last && last.index + last[0].length === pos ? last[0] : "";
    if (/^"[^"]*$/.test(typed)) {
      // The editor closes a quote as soon as it is opened.
      const closed = state.sliceDoc(pos, pos + 1) === '"';
      const options = columns.map(
        ({ label, detail }): Completion => ({
          ...{ label, detail },
          apply(view, _, from, to) {
            view.dispatch(insertCompletionText(view.state, quoted(label), from - 1, to + +closed));
          },
        }),
      );
      return { from: pos - typed.length + 1, options };
    }
    if (typed ? !/^[\p{L}_]/u.test(typed) : !explicit) return null;
    return { from: pos - typed.length, options: [...columns, ...functions] };
  };
}

/** Without tables, it is for a formula. */
export function useSqlLanguage(
  tables: Pick<Table, "name" | "columns">[],
  columns: Column[],
  functions: SqlFunction[],
) {
  const namesOf = (named: { name: string }[]) => [...new Set(named.map((each) => each.name))];
  const targets = useContext(TargetDimensions).map((each) => `partition.${each.name}`);
  const offered = {
    schema: Object.fromEntries(tables.map((table) => [table.name, namesOf(table.columns)])),
    columns: [...new Map(columns.map((each) => [each.name, each.type]))],
    functions: functions.map(({ name, parameters }) => [name, parameters.join(", ")] as const),
    variables: [...targets, ...Object.keys(useGraph().settings.variables)],
  };
  const text = JSON.stringify(offered);
  const source = useMemo((): CompletionSource => {
    const { schema, columns, functions, variables }: typeof offered = JSON.parse(text);
    const named = columns.map(([label, detail]) => ({
      label,
      detail,
      apply: quoted(label),
      boost: 9,
    }));
    const calls = functions.map(([label, parameters]) =>
      snippetCompletion(`${label}(#{})`, {
        label,
        detail: `(${parameters})`,
        boost: +COMMON.includes(label),
      }),
    );
    const inBraces = variableSource(variables);
    const inSchema = Object.keys(schema).length
      ? schemaCompletionSource({ dialect: PostgreSQL, schema, tables: [...named, ...calls] })
      : formulaSource(named, calls);
    return (context) => inBraces(context) ?? inSchema(context);
  }, [text]);
  // Names that come later must not set the editor up anew under the user's hands.
  const latest = useRef(source);
  latest.current = source;
  return useMemo(
    () => [
      PostgreSQL.language,
      // Nothing is selected until an arrow key says so. Else Enter would replace a finished word.
      autocompletion({
        override: [(context) => latest.current(context)],
        selectOnOpen: false,
        icons: false,
      }),
      keymap.of([{ key: "Tab", run: complete }]),
    ],
    [],
  );
}

const RESERVED =
  /^(all|and|any|as|case|check|column|default|desc|end|from|group|in|limit|offset|on|or|order|select|table|to|union|user|where|window|with)$/i;

export function quoted(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name)
    ? name
    : `"${name.replaceAll('"', '""')}"`;
}
