import "./shell.css";
import { UnstyledButton } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { Search } from "lucide-react";
import { openDialog } from "../actions/Dialogs";
import { PALETTE_LABEL } from "../actions/Palette";

/** It also listens for the keys that work on every page of a project. */
export function PaletteButton() {
  useWindowEvent("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey;
    const typing = (event.target as Element).closest("input, textarea, [contenteditable]");
    const palette = modified && !event.altKey && !event.shiftKey && /^k$/i.test(event.key);
    if (event.defaultPrevented || !(palette || (event.key === "?" && !modified && !typing))) return;
    event.preventDefault();
    // Another dialog may hold what was typed.
    if (!document.querySelector("[aria-modal], [role=menu]")) {
      openDialog({ kind: palette ? "palette" : "shortcuts" });
    }
  });
  return (
    <UnstyledButton className="palette-button" onClick={() => openDialog({ kind: "palette" })}>
      <Search size={15} />
      <span className="ellipsis">{PALETTE_LABEL}</span>
      <kbd>Ctrl K</kbd>
    </UnstyledButton>
  );
}
