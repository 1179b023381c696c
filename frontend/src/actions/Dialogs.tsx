/** The dialog that is open in a project. Any page can open any of them. */

import { useEffect } from "react";
import { create } from "zustand";
import type { BuildRequest, FlowNode, Item } from "../api/types";
import { BuildDialog } from "../build/BuildDialog";
import { useGraph } from "../flow/queries";
import type { ForeignStep } from "../flow/undoing";
import { FolderUploadDialog } from "../folders/FolderUploadDialog";
import { NewFolderDialog } from "../folders/NewFolderDialog";
import type { Picked } from "../folders/picking";
import { StepDialog } from "../history/StepDialog";
import {
  DeleteScenarioDialog,
  type NewScenario,
  NewScenarioDialog,
  RenameScenarioDialog,
} from "../scenarios/dialogs";
import { RunAsOfDialog } from "../scenarios/RunAsOfDialog";
import type { Scenario } from "../scenarios/types";
import { DatabaseDialog } from "../sources/database/DatabaseDialog";
import { FilesDialog } from "../sources/FilesDialog";
import { ServerFilesDialog } from "../sources/ServerFilesDialog";
import { UploadDialog } from "../sources/UploadDialog";
import { VirtualDialog } from "../virtual/VirtualDialog";
import type { Place } from "./edits";
import { DescribeDialog, RenameDialog, ZoneDialog } from "./labelling";
import { Palette } from "./Palette";
import { ClearDialog, DeleteDialog } from "./removing";
import { ShortcutsDialog } from "./ShortcutsDialog";

type Dialog =
  | { kind: "build"; request: BuildRequest; thenShowFlow?: boolean }
  | { kind: "rename" | "describe"; node: FlowNode }
  | { kind: "zone"; ids: string[]; place?: Place }
  | { kind: "delete"; ids: string[] }
  | { kind: "virtual"; items: Item[] }
  | { kind: "clear"; item: Item; partitions?: string[] }
  | { kind: "files"; item: Item; files: File[] }
  | { kind: "upload"; files: File[]; place?: Place }
  | { kind: "new-folder"; place?: Place }
  | { kind: "folder-upload"; item: Item; files: Picked[]; partition?: string }
  | ({ kind: "new-scenario" } & NewScenario)
  | { kind: "rename-scenario" | "delete-scenario" | "run-scenario"; scenario: Scenario }
  | ({ kind: "step" } & ForeignStep)
  | { kind: "palette" | "shortcuts" }
  | { kind: "server-files" | "database"; place?: Place };

const useDialog = create<{ dialog: Dialog | null }>(() => ({ dialog: null }));

export const openDialog = (dialog: Dialog) => useDialog.setState({ dialog });

const onClose = () => useDialog.setState({ dialog: null });

export function Dialogs() {
  const dialog = useDialog((state) => state.dialog);
  const { editable } = useGraph();
  // One that is open when the user's role changes goes too.
  useEffect(() => onClose, [editable]);
  if (!editable && dialog?.kind !== "palette" && dialog?.kind !== "shortcuts") return null;
  switch (dialog?.kind) {
    case "build":
      return <BuildDialog {...dialog} onClose={onClose} />;
    case "rename":
      return <RenameDialog {...dialog} onClose={onClose} />;
    case "describe":
      return <DescribeDialog {...dialog} onClose={onClose} />;
    case "zone":
      return <ZoneDialog {...dialog} onClose={onClose} />;
    case "delete":
      return <DeleteDialog {...dialog} onClose={onClose} />;
    case "virtual":
      return <VirtualDialog {...dialog} onClose={onClose} />;
    case "clear":
      return <ClearDialog {...dialog} onClose={onClose} />;
    case "files":
      return <FilesDialog {...dialog} onClose={onClose} />;
    case "upload":
      return <UploadDialog {...dialog} onClose={onClose} />;
    case "server-files":
      return <ServerFilesDialog {...dialog} onClose={onClose} />;
    case "database":
      return <DatabaseDialog {...dialog} onClose={onClose} />;
    case "new-folder":
      return <NewFolderDialog {...dialog} onClose={onClose} />;
    case "folder-upload":
      return <FolderUploadDialog {...dialog} onClose={onClose} />;
    case "new-scenario":
      return <NewScenarioDialog {...dialog} onClose={onClose} />;
    case "rename-scenario":
      return <RenameScenarioDialog {...dialog} onClose={onClose} />;
    case "delete-scenario":
      return <DeleteScenarioDialog {...dialog} onClose={onClose} />;
    case "run-scenario":
      return <RunAsOfDialog {...dialog} onClose={onClose} />;
    case "step":
      return <StepDialog {...dialog} onClose={onClose} />;
    case "palette":
      return <Palette onClose={onClose} />;
    case "shortcuts":
      return <ShortcutsDialog onClose={onClose} />;
    default:
      return null;
  }
}
