/** Highlighting, and completion of what the recipe has: inputs, outputs, variables and columns. */
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { globalCompletion, localCompletionSource, python } from "@codemirror/lang-python";
import { type EditorView, keymap, Prec } from "@uiw/react-codemirror";
import { useMemo } from "react";

export interface Names {
  inputs: string[];
  outputs: string[];
  /** Those of the inputs and outputs that are folders. */
  folders: string[];
  variables: string[];
  partition: string[];
  columns: { name: string; type: string }[];
}

const METHODS = {
  inputs: ["to_pandas()", "to_arrow()", "to_polars()", "batches()", "count()"],
  outputs: ["write"],
};
const FOLDER_METHODS = {
  inputs: ["list()", "open", "read_bytes", "read_text", "path", "partitions()", "partition"],
  outputs: ["open", "write_bytes", "write_text", "path"],
};
const IMPORTS = ["inputs", "outputs", "partition", "variables", "progress"];

function complete(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** The text before the string that is open at the end of this line, with its quote and content. */
const OPEN_STRING = /^((?:[^"'#]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')*)(["'])((?:(?!\2).)*)$/;

function source(names: Names): CompletionSource {
  const columns = [...new Map(names.columns.map((each) => [each.name, each.type]))].map(
    ([label, detail]) => ({ label, detail }),
  );
  const labelled = (labels: string[]) => labels.map((label) => ({ label }));
  return async (context) => {
    const line = context.state.doc.lineAt(context.pos);
    const before = line.text.slice(0, context.pos - line.from);
    const offer = (typed: string, options: readonly Completion[]) => ({
      from: context.pos - typed.length,
      options,
    });

    const [, start, quote = "", typed = ""] = OPEN_STRING.exec(before) ?? [];
    if (start !== undefined) {
      const mapping = /\b(inputs|outputs|variables|partition)(?:\[|\.get\()\s*$/.exec(start)?.[1];
      const options = mapping ? labelled(names[mapping as keyof Omit<Names, "columns">]) : columns;
      const escaped = (text: string) =>
        text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`);
      return offer(
        typed,
        options.map((each) => ({ ...each, apply: escaped(each.label) })),
      );
    }
    if (before.includes("#")) return null;
    const [, owner, name = "", method = ""] =
      /\b(inputs|outputs)\[([^\]]*)\]\.(\w*)$/.exec(before) ?? [];
    const methods = names.folders.includes(name.slice(1, -1)) ? FOLDER_METHODS : METHODS;
    if (owner) return offer(method, labelled(methods[owner as keyof typeof METHODS]));
    const imported = /^\s*from flowstudio\.sdk import (?:.*\W)?(\w*)$/.exec(before)?.[1];
    if (imported !== undefined) return offer(imported, labelled(IMPORTS));
    const attribute = /(?:[A-Za-z_]\w*|[\])])\.(\w*)$/.exec(before)?.[1];
    if (attribute !== undefined) {
      const plain = columns.filter((each) => /^[A-Za-z_]\w*$/.test(each.label));
      return attribute ? offer(attribute, plain) : null;
    }
    const found = [localCompletionSource(context), await globalCompletion(context)];
    const options = found.flatMap((each) => each?.options ?? []);
    return options.length ? offer(/\w*$/.exec(before)?.[0] ?? "", options) : null;
  };
}

export function usePythonLanguage(names: Names) {
  const text = JSON.stringify(names);
  return useMemo(
    () => [
      python(),
      // Nothing is selected until an arrow key says so. Else Enter would replace a finished word.
      autocompletion({ override: [source(JSON.parse(text))], selectOnOpen: false, icons: false }),
      Prec.highest(
        keymap.of([
          { key: "Tab", run: complete },
          // The page runs the preview on this key, so it must not add a line.
          { key: "Mod-Enter", run: () => true },
        ]),
      ),
    ],
    [text],
  );
}
