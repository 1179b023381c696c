import type { Viewport } from "@xyflow/react";
import { create } from "zustand";
import type { Place } from "../actions/edits";
import type { Item, Status } from "../api/types";
import type { Link } from "./Arrow";
import type { Mark } from "./marks";

export interface Work {
  state: "waiting" | "queued" | "running";
  /** An `activityKey`. */
  activity: string;
  /** Of its recipe's activities, of which there is one for each partition. */
  tally: { ended: number; total: number };
}

/** What changes often. Each node subscribes to its own part, so the node list stays as it is. */
interface Canvas {
  statuses: Record<string, Status>;
  /** By the id of each recipe and output that a job has yet to finish. */
  work: Record<string, Work>;
  /** The nodes of the plan in the Build dialog. */
  planned: Set<string> | null;
  /** The nodes that a search found, or that lie upstream or downstream. A plan goes before them. */
  lit: Set<string> | null;
  /** The nodes and arrows (by `arrowId`) of a column's lineage. They are lit unless others are. */
  traced: Set<string> | null;
  /** What the open tool says, by node id. */
  marks: Record<string, Mark>;
  selection: string[];
  /** The nodes that the view has yet to go to. */
  sought: string[] | null;
  /** The layout is new, and the view has yet to fit it. */
  tidied: boolean;
}

export const useCanvas = create<Canvas>(() => ({
  statuses: {},
  work: {},
  planned: null,
  lit: null,
  traced: null,
  marks: {},
  selection: [],
  sought: null,
  tidied: false,
}));

export const arrowId = (recipe: string, item: string) => `${recipe} ${item}`;

/** Nothing while no nodes are lit. */
export function arrowLit({ lit, planned, traced }: Canvas, links: Link[]): boolean | undefined {
  if (!lit || planned) return undefined;
  return links.some(({ recipe, item }) =>
    lit === traced ? lit.has(arrowId(recipe, item)) : lit.has(recipe) && lit.has(item),
  );
}

export const percentOf = ({ ended, total }: Work["tally"], ofActivity = 0) =>
  Math.floor((100 * ended + ofActivity) / total);

/** It is yet to be built. */
export const isHollow = (item: Item, status?: Status) =>
  !item.source && !!status && !status.version;

export function select(change: (selection: string[]) => string[]) {
  useCanvas.setState(({ selection }) => ({ selection: change(selection) }));
}

/** Selects these nodes, and brings them to the middle of the view. */
export const goTo = (ids: string[]) => useCanvas.setState({ selection: ids, sought: ids });

/** Where the pointer is, while it is over the canvas. */
export const pointer: { place?: () => Place } = {};

/** By project, so that coming back from an editor shows the same part of the Flow. */
export const viewports = new Map<string, Viewport>();
