import { useWindowEvent } from "@mantine/hooks";
import { useActions } from "../actions/actions";
import { pasting } from "../actions/clipboard";
import { useGraph } from "../flow/queries";
import { stepHistory } from "../flow/undoing";
import { notify } from "../shell/notify";
import { pointer } from "./store";
import { setView } from "./view";

const KEYS: Record<string, string> = {
  enter: "Enter",
  b: "B",
  u: "U",
  d: "D",
  f2: "F2",
  delete: "Del",
  backspace: "Del",
};

export function useShortcuts(selection: string[]) {
  const graph = useGraph();
  const actions = useActions();
  useWindowEvent("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (
      target.closest("input, textarea, [role=dialog], [role=menu]") ||
      document.querySelector("[role=dialog], [role=menu]")
    )
      return;
    const key = event.key.toLowerCase();
    const press = (name: string) => {
      const focused = target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
      const ids = focused && !selection.includes(focused) ? [focused] : selection;
      if (actions.press(name, ids)) event.preventDefault();
    };
    if (event.ctrlKey || event.metaKey) {
      if (graph.editable && (key === "z" || key === "y")) {
        event.preventDefault();
        stepHistory(graph.key, key === "y" || event.shiftKey ? "redo" : "undo");
      } else if (key === "c" && !event.shiftKey && !getSelection()?.toString()) press("Ctrl+C");
      else if (graph.editable && key === "v" && !event.repeat) {
        const { disabled, run } = pasting(graph, pointer.place?.());
        if (disabled) notify(disabled);
        else run?.();
      }
    } else if (key === "escape") setView(graph.key, { search: "", highlighted: null });
    else if (KEYS[key] && !event.altKey && !(key === "enter" && target.closest("a, button"))) {
      press(KEYS[key]);
    }
  });
}
