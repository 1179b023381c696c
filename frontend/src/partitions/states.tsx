import {
  Check,
  Clock,
  Database,
  Ghost,
  LoaderCircle,
  type LucideIcon,
  RefreshCw,
  Unlink,
  X,
} from "lucide-react";
import { memo } from "react";
import type { Item, Schemas } from "../api/types";
import { count, formatNumber } from "../shell/format";

export type Partition = Schemas["PartitionStatus"] & { id: string };
export type State = Partition["state"] | "queued" | "running";

/** From the most pressing to the least. What is not built is hollow, as on the canvas. */
export const STATES: Record<State, { label: string; icon?: LucideIcon }> = {
  running: { label: "Building", icon: LoaderCircle },
  queued: { label: "Queued", icon: Clock },
  failed: { label: "Failed", icon: X },
  outdated: { label: "Outdated", icon: RefreshCw },
  never_built: { label: "Not built" },
  orphaned: { label: "Orphaned", icon: Unlink },
  up_to_date: { label: "Up to date", icon: Check },
  source: { label: "Has data", icon: Database },
  virtual: { label: "Virtual", icon: Ghost },
};

export const BY_URGENCY = Object.keys(STATES) as State[];

/** Lower for those that a calendar should open at. Many may never be meant to be built. */
export const interest = (state: State) =>
  state === "never_built" ? BY_URGENCY.length : BY_URGENCY.indexOf(state);

export const worse = (a: State | undefined, b: State) =>
  a && BY_URGENCY.indexOf(a) < BY_URGENCY.indexOf(b) ? a : b;

export const stateLabel = (state?: State) => (state ? STATES[state].label : "No partition");

export const StateMark = memo(({ state, size = 11 }: { state?: State; size?: number }) => {
  const Icon = state && STATES[state].icon;
  if (!Icon) return null;
  return <Icon size={size} strokeWidth={2.6} className={state === "running" ? "spin" : ""} />;
});

export const dimensionsOf = (item?: Item) => item?.partitioning?.dimensions ?? [];

/** The most pressing state that some partitions have: for a node, and as a sentence. */
export function troubleIn(counts: Schemas["PartitionCounts"]) {
  const states = ["failed", "outdated", "orphaned", "never_built"] as const;
  const state = states.find((each) => counts[each]);
  if (!state || counts.never_built === counts.total) return null;
  const [some, word] = [counts[state], STATES[state].label.toLowerCase()];
  const verb = state === "failed" ? "" : some === 1 ? "is " : "are ";
  return {
    state,
    caption: `${formatNumber(some)} of ${formatNumber(counts.total)} ${word}`,
    sentence: `${formatNumber(some)} of ${count(counts.total, "partition")} ${verb}${word}`,
  };
}
