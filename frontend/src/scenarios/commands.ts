/** What menus and the command palette offer for scenarios. */
import { CalendarClock, Copy, Play, Plus, TextCursorInput, Trash2 } from "lucide-react";
import type { NavigateFunction } from "react-router";
import type { Action } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import type { Graph } from "../flow/graph";
import { notifyError } from "../shell/notify";
import { paths } from "../shell/paths";
import { startRun } from "./queries";
import { byName } from "./references";
import type { Scenario } from "./types";

export const NO_STEPS = "It has no steps yet";

export const newScenario = () => openDialog({ kind: "new-scenario" });

/** `unsaved` is for the editor, whose draft a copy would not take along. */
export function housekeeping(scenario: Scenario, unsaved = false): Action[] {
  return [
    {
      label: "Run as of…",
      icon: CalendarClock,
      disabled: unsaved ? "Save it first" : !scenario.steps.length && NO_STEPS,
      run: () => openDialog({ kind: "run-scenario", scenario }),
    },
    {
      label: "Rename…",
      icon: TextCursorInput,
      run: () => openDialog({ kind: "rename-scenario", scenario }),
    },
    {
      label: "Duplicate…",
      icon: Copy,
      disabled: unsaved && "Save it first",
      run: () => openDialog({ kind: "new-scenario", copyOf: scenario }),
    },
    {
      label: "Delete…",
      icon: Trash2,
      run: () => openDialog({ kind: "delete-scenario", scenario }),
    },
  ];
}

/** `edited` is the scenario whose editor is open. There, Run has to save first. */
export function scenarioCommands(
  graph: Graph,
  navigate: NavigateFunction,
  edited?: string,
): Action[] {
  const { key } = graph;
  const others = byName(graph).filter(({ id }) => id !== edited);
  return [
    ...others.map(({ id, name }) => ({
      label: name,
      icon: CalendarClock,
      value: "Scenario",
      forViewers: true,
      run: () => navigate(paths.scenario(key, id)),
    })),
    ...others.map(({ id, name, steps }) => ({
      label: `Run scenario ${name}`,
      icon: Play,
      disabled: !steps.length && NO_STEPS,
      run: () => startRun(key, id).then((run) => navigate(paths.run(key, id, run.id)), notifyError),
    })),
    { label: "New scenario…", icon: Plus, run: newScenario },
  ];
}
