import { useWindowEvent } from "@mantine/hooks";
import { useActions } from "../actions/actions";
import { stepHistory } from "../flow/editing";
import { useGraph } from "../flow/queries";

const KEYS: Record<string, string> = {
  enter: "Enter",
  b: "B",
  f2: "F2",
  delete: "Del",
  backspace: "Del",
};

export function useShortcuts(selection: string[]) {
  const { key: project } = useGraph();
  const actions = useActions();
  useWindowEvent("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (target.closest("input, textarea") || document.querySelector("[role=dialog], [role=menu]"))
      return;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      stepHistory(project, key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (KEYS[key] && !event.altKey && !(key === "enter" && target.closest("a, button"))) {
      const focused = target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
      const ids = focused && !selection.includes(focused) ? [focused] : selection;
      if (actions.press(KEYS[key], ids)) event.preventDefault();
    }
  });
}
