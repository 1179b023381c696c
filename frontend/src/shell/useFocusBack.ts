import { useEffect, useState } from "react";

/** For a dialog: when it goes, the focus returns to where it was. */
export function useFocusBack() {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(
    () => () => {
      // A menu that opened the dialog is gone by now, and the node that it was about is selected.
      const target = opener?.isConnected
        ? opener
        : document.querySelector<HTMLElement>(".react-flow__node.selected");
      target?.focus({ preventScroll: true });
    },
    [opener],
  );
}
