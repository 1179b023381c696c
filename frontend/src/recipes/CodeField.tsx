import { diagnosticCount, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Input, Paper, useComputedColorScheme } from "@mantine/core";
import CodeMirror, {
  EditorView,
  type Extension,
  ExternalChange,
  Prec,
} from "@uiw/react-codemirror";
import { type RefObject, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { useLocked } from "../access/readOnly";
import { styleNonce } from "../shell/styleNonce";
import "./code.css";

const look = EditorView.theme({
  "&": { fontSize: "13px", backgroundColor: "transparent", color: "var(--text)" },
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
  ".cm-completionDetail": { fontStyle: "normal", opacity: "0.75" },
  ".cm-placeholder": { color: "var(--mantine-color-placeholder)" },
  ".cm-completionMatchedText": { fontWeight: "700", textDecoration: "none" },
  ".cm-gutters": { background: "var(--canvas)", borderColor: "var(--line)" },
});

const SETUP = { tabSize: 4, autocompletion: false, foldGutter: false, highlightActiveLine: false };
const BARE = { ...SETUP, lineNumbers: false };

/**
 * While the user types, the component puts off a new value, and later applies it even if a newer
 * one has come. The editor would then show, and on the next key save, text that is not the draft.
 */
const keepingTo = (value: RefObject<string>) =>
  EditorView.updateListener.of(({ view, transactions }) => {
    if (!transactions.some((each) => each.annotation(ExternalChange))) return;
    const { state } = view;
    const insert = state.toText(value.current);
    if (insert.eq(state.doc)) return;
    const changes = { from: 0, to: state.doc.length, insert };
    view.dispatch({ changes, annotations: ExternalChange.of(true) });
  });

interface Props {
  label: string;
  value: string;
  onChange: (code: string) => void;
  /** The language and its completions. The editor is set up anew whenever this is another object. */
  language: Extension;
  height?: string;
  /** Without line numbers, for a short text. */
  bare?: boolean;
  placeholder?: string;
  onView?: (view: EditorView) => void;
  error?: string;
  line?: number | null;
}

export function CodeField({
  label,
  language,
  bare,
  onChange,
  onView,
  error,
  line,
  ...rest
}: Props) {
  // Another handler would set the editor up anew, which can drop a selection that is being made.
  const latest = useRef(onChange);
  latest.current = onChange;
  const changed = useCallback((code: string) => latest.current(code), []);
  const value = useRef(rest.value);
  value.current = rest.value;
  const [view, setView] = useState<EditorView | null>(null);
  const locked = useLocked();
  const extensions = useMemo(
    () => [
      language,
      bare ? [] : lintGutter(),
      Prec.high(look),
      keepingTo(value),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(styleNonce),
      EditorView.contentAttributes.of({ "aria-label": label }),
    ],
    [language, label, bare],
  );
  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const at = line && line <= doc.lines ? doc.line(line) : null;
    const marks =
      at && error ? [{ from: at.from, to: at.to, severity: "error" as const, message: error }] : [];
    if (marks.length || diagnosticCount(view.state))
      view.dispatch(setDiagnostics(view.state, marks));
  }, [view, line, error]);

  return (
    <>
      <Paper withBorder className="code-field" p={bare ? 3 : 0} mod={{ error: !!error }}>
        <CodeMirror
          {...{ extensions, ...rest }}
          onChange={changed}
          readOnly={locked}
          editable={!locked}
          basicSetup={bare ? BARE : SETUP}
          theme={useComputedColorScheme("light", { getInitialValueInEffect: false })}
          indentWithTab={false}
          onCreateEditor={(created) => {
            if (bare) created.dispatch({ selection: { anchor: created.state.doc.length } });
            setView(created);
            onView?.(created);
          }}
        />
      </Paper>
      {error && <Input.Error className="message">{error}</Input.Error>}
    </>
  );
}
