/** How this browser looks at a Flow: what it highlights, hides and collapses. No edit comes of it. */
import { create } from "zustand";
import type { Direction, Graph } from "../flow/graph";

export interface Trace {
  ids: string[];
  direction: Direction;
}

interface View {
  search: string;
  highlighted: Trace | null;
  hidden: Trace[];
  /** Zones. */
  collapsed: string[];
}

const useViews = create<Record<string, View>>(() => ({}));
const untouched = new Map<string, View>();

const storageKey = (key: string) => `flowstudio-collapsed-${key}`;

function remembered(key: string): string[] {
  try {
    return localStorage.getItem(storageKey(key))?.split(",") ?? [];
  } catch {
    return [];
  }
}

export function viewOf(key: string): View {
  if (!untouched.has(key)) {
    untouched.set(key, { search: "", highlighted: null, hidden: [], collapsed: remembered(key) });
  }
  return useViews.getState()[key] ?? (untouched.get(key) as View);
}

export function useView<K extends keyof View>(key: string, part: K): View[K] {
  return useViews(() => viewOf(key)[part]);
}

export function setView(key: string, parts: Partial<View>) {
  useViews.setState({ [key]: { ...viewOf(key), ...parts } });
}

export function setCollapsed(graph: Graph, zones: string[], collapse: boolean) {
  const others = viewOf(graph.key).collapsed.filter((id) => !zones.includes(id));
  const collapsed = [...others, ...(collapse ? zones : [])].filter((id) => graph.zones.has(id));
  setView(graph.key, { collapsed });
  try {
    localStorage.setItem(storageKey(graph.key), collapsed.join(","));
  } catch {
    // Without storage, it lasts until the page is closed.
  }
}

export function hiddenBy(graph: Graph, traces: Trace[]): Set<string> {
  return new Set(traces.flatMap(({ ids, direction }) => graph.beyond(ids, direction)));
}

/** Undoes whatever keeps these nodes out of sight. */
export function uncover(graph: Graph, ids: string[]) {
  const { hidden, collapsed } = viewOf(graph.key);
  const wanted = new Set(ids);
  const zones = graph.zonesOf(ids).filter((zone) => collapsed.includes(zone));
  if (zones.length) setCollapsed(graph, zones, false);
  const kept = hidden.filter(
    (trace) => !graph.beyond(trace.ids, trace.direction).some((id) => wanted.has(id)),
  );
  if (kept.length < hidden.length) setView(graph.key, { hidden: kept });
}
