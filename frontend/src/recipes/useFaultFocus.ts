import { EditorView } from "@uiw/react-codemirror";
import { useEffect, useRef } from "react";
import { useSearchParams } from "react-router";
import { atStep } from "./prepare/faults";
import { useSteps } from "./prepare/store";

const FAULTY = "[aria-invalid=true], .code-field[data-error] .cm-content";
const MESSAGE = ".mantine-InputWrapper-error, .step-fault";

function goToLine(form: HTMLElement, line: number): boolean {
  const editor = form.querySelector<HTMLElement>(".cm-editor:has(.cm-lineNumbers)");
  const view = editor && EditorView.findFromDOM(editor);
  if (!view) return false;
  const { doc } = view.state;
  const { from } = doc.line(Math.min(line, doc.lines));
  view.dispatch({
    selection: { anchor: from },
    effects: EditorView.scrollIntoView(from, { y: "center" }),
  });
  view.focus();
  return true;
}

function goToFault(form: HTMLElement): boolean {
  const field = form.querySelector<HTMLElement>(FAULTY);
  const shown = field ?? form.querySelector(MESSAGE);
  shown?.scrollIntoView({ block: "center" });
  field?.focus({ preventScroll: true });
  return !!field;
}

/**
 * A link can ask for the `field` at fault, or for a `line` of code. Gives the ref for the form.
 * Fields know no paths, so this waits for the one at which the preview's error appears.
 */
export function useFaultFocus() {
  const form = useRef<HTMLDivElement>(null);
  const [search] = useSearchParams();
  const [field, line] = [search.get("field"), Math.floor(Number(search.get("line")))];
  useEffect(() => {
    const within = form.current;
    if (!within || !(field || line > 0)) return;
    const step = atStep(field, "", "error");
    if (step) useSteps.setState({ open: step.index });
    const look = () => (line > 0 && !step ? goToLine(within, line) : goToFault(within)) && stop();
    const observer = new MutationObserver(look);
    const listening = new AbortController();
    function stop() {
      observer.disconnect();
      listening.abort();
    }
    observer.observe(within, { subtree: true, childList: true, attributes: true });
    // Never away from what the user has begun to do.
    for (const type of ["pointerdown", "keydown", "wheel"])
      addEventListener(type, stop, { capture: true, signal: listening.signal });
    look();
    return stop;
  }, [field, line]);
  return form;
}
