/** Actions that change what the canvas shows, and not the Flow. */
import { ChevronsDownUp, ChevronsUpDown, Eye, EyeOff, Route } from "lucide-react";
import { select, useCanvas } from "../canvas/store";
import { setCollapsed, setView, viewOf } from "../canvas/view";
import type { Direction, Graph } from "../flow/graph";
import type { Action } from "./actions";

export function tracing(graph: Graph, ids: string[]): Action {
  const { key } = graph;
  const offer = (direction: Direction, hide: boolean): Action => ({
    label: `${hide ? "Hide" : "Highlight"} ${direction}`,
    icon: hide ? EyeOff : Eye,
    family: String(hide),
    key: hide ? undefined : direction === "upstream" ? "U" : "D",
    disabled: !graph.beyond(ids, direction).length && `Nothing is ${direction}`,
    run: () =>
      hide
        ? setView(key, { hidden: [...viewOf(key).hidden, { ids, direction }] })
        : setView(key, { highlighted: { ids, direction }, search: "" }),
  });
  return {
    label: "View",
    forViewers: true,
    icon: Route,
    children: [false, true].flatMap((hide) => [offer("upstream", hide), offer("downstream", hide)]),
  };
}

/** Nodes that go out of sight leave the selection, so that no key acts on them unseen. */
export function collapse(graph: Graph, zones: string[], collapsed: boolean) {
  const inside = (id: string) => graph.zonesOf([id]).some((zone) => zones.includes(zone));
  if (collapsed && useCanvas.getState().selection.some(inside)) {
    select((before) => before.filter((id) => !inside(id)));
  }
  setCollapsed(graph, zones, collapsed);
}

/** Expands them if all are collapsed. */
export function collapsing(graph: Graph, zones: string[], noun = ""): Action {
  const { collapsed } = viewOf(graph.key);
  const expand = zones.length > 0 && zones.every((zone) => collapsed.includes(zone));
  return {
    label: `${expand ? "Expand" : "Collapse"}${noun}`,
    forViewers: true,
    icon: expand ? ChevronsUpDown : ChevronsDownUp,
    disabled: !zones.length && "There is no zone",
    run: () => collapse(graph, zones, !expand),
  };
}
