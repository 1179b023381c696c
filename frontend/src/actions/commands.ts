/** What the command palette offers for some typed text. */

import {
  CalendarClock,
  FolderOpen,
  Frame,
  History,
  Keyboard,
  ListChecks,
  Redo2,
  Settings,
  Undo2,
  Workflow,
} from "lucide-react";
import { useMatch, useNavigate } from "react-router";
import { offered } from "../access/offered";
import { goTo, useCanvas } from "../canvas/store";
import { appearance } from "../flow/appearance";
import { labelOf } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { findNodes, folded } from "../flow/search";
import { stepHistory } from "../flow/undoing";
import { scenarioCommands } from "../scenarios/commands";
import { paths } from "../shell/paths";
import { type Action, useActions } from "./actions";
import { openDialog } from "./Dialogs";
import { listed } from "./edits";

const NODES_LISTED = 30;

/** A submenu's entries stand by themselves, unless all of it is disabled. */
function flattened(groups: Action[][]): Action[] {
  return groups.flat().flatMap((action) =>
    action.children && !action.disabled
      ? action.children.map((child) => ({
          ...child,
          label: `${action.label}: ${child.label}`,
          icon: child.icon ?? action.icon,
        }))
      : action,
  );
}

export function useCommands(search: string): [title: string, actions: Action[]][] {
  const graph = useGraph();
  const { key, snapshot } = graph;
  const [actions, navigate] = [useActions(), useNavigate()];
  const onCanvas = useMatch("/projects/:key") !== null;
  const edited = useMatch("/projects/:key/scenarios/:id")?.params.id;
  const selection = useCanvas((canvas) => canvas.selection).filter((id) => graph.node(id));

  const words = folded(search).split(/\s+/);
  const matching = (list: Action[]) =>
    list
      .filter(({ label }) => words.every((word) => folded(label).includes(word)))
      .sort((a, b) => Number(!!a.disabled) - Number(!!b.disabled));
  const step = (action: "undo" | "redo"): Action => ({
    ...(action === "undo"
      ? { label: "Undo", icon: Undo2, key: "Ctrl+Z" }
      : { label: "Redo", icon: Redo2, key: "Ctrl+Shift+Z" }),
    value: snapshot[action] ?? undefined,
    disabled: !snapshot[action] && `Nothing to ${action}`,
    run: () => stepHistory(key, action),
  });
  const adding = [
    { label: "New dataset", children: actions.newDataset() },
    actions.newFolder(),
    ...(selection.length ? [] : [{ label: "Add recipe", children: actions.newRecipe([]) }]),
  ];
  const whole = [...actions.wholeFlow(), ...adding, step("undo"), step("redo")];
  const nodes = findNodes(graph, search).map(
    ({ node, note }): Action => ({
      label: labelOf(node),
      icon: node.kind === "zone" ? Frame : appearance(node).icon,
      value: note,
      run: () => (onCanvas ? goTo([node.id]) : navigate(paths.flow(key, node.id))),
    }),
  );
  const pages: Action[] = [
    { label: "Flow", icon: Workflow, run: () => navigate(paths.flow(key)) },
    { label: "Jobs", icon: ListChecks, run: () => navigate(paths.jobs(key)) },
    { label: "Scenarios", icon: CalendarClock, run: () => navigate(paths.scenarios(key)) },
    { label: "History", icon: History, run: () => navigate(paths.history(key)) },
    { label: "Settings", icon: Settings, run: () => navigate(paths.settings(key)) },
    { label: "All projects", icon: FolderOpen, run: () => navigate("/") },
    {
      label: "Keyboard shortcuts",
      icon: Keyboard,
      key: "?",
      run: () => openDialog({ kind: "shortcuts" }),
    },
  ];
  const sections: [string, Action[]][] = [
    [
      `For ${listed(graph, selection)}`,
      selection.length ? matching(flattened(actions.forNodes(selection))) : [],
    ],
    ["The Flow", matching(flattened([offered(graph, onCanvas ? whole : [actions.buildAll()])]))],
    ["Pages", matching(pages)],
    ["Nodes and columns", nodes.slice(0, NODES_LISTED)],
    ["Scenarios", matching(offered(graph, scenarioCommands(graph, navigate, edited)))],
  ];
  // Enter takes the first, which must be the one whose very name was typed.
  const named = ([, list]: [string, Action[]]) =>
    Number(list.some(({ label }) => folded(label.replace(/…$/, "")) === folded(search)));
  return sections.filter(([, list]) => list.length).sort((a, b) => named(b) - named(a));
}
