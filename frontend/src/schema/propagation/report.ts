/** What the panel and the canvas make of a propagation's report. */
import {
  Ban,
  Check,
  CheckCheck,
  Columns3,
  Hourglass,
  Play,
  RefreshCw,
  ThumbsUp,
  TriangleAlert,
} from "lucide-react";
import type { Schemas } from "../../api/types";
import type { Mark } from "../../canvas/marks";
import type { Graph } from "../../flow/graph";

export type Report = Schemas["PropagationReport"];
export type Difference = Schemas["Difference"];

/** The source, or a recipe. */
export interface Stop extends Omit<Schemas["RecipeEffect"], "recipe" | "recipe_id"> {
  id: string;
  name: string;
  isSource: boolean;
}

/** In the order of the summary. */
export const STANDINGS = {
  broken: { caption: "Broken", tone: "bad", icon: TriangleAlert },
  needs_update: { caption: "Needs update", tone: "warn", icon: RefreshCw },
  needs_run: { caption: "Needs a run", tone: "code", icon: Play },
  refreshes: { caption: "May change", tone: "code", icon: RefreshCw },
  blocked: { caption: "Waiting", tone: "muted", icon: Hourglass },
  updated: { caption: "Updated", tone: "accent", icon: CheckCheck },
  skip: { caption: "Skipped", tone: "muted", icon: Ban },
  fine: { caption: "Marked as fine", tone: "good", icon: ThumbsUp },
  ok: { caption: "Matches", tone: "good", icon: Check },
} satisfies Record<string, Omit<Mark, "label">>;

export type Standing = keyof typeof STANDINGS;

export const standingOf = (stop: Stop): Standing =>
  stop.decision ?? (stop.status === "ok" && stop.refreshes ? "refreshes" : stop.status);

export function stopsOf({ source, recipes }: Report): Stop[] {
  const stops = recipes.map(
    ({ recipe_id: id, recipe: name, ...rest }): Stop => ({ ...rest, id, name, isSource: false }),
  );
  if (!source) return stops;
  const { item, item_id, difference, status, message } = source;
  const outputs = difference ? [{ item, item_id, difference }] : [];
  const asRecipe = { decision: null, rewritten: false, refreshes: false, fault: null };
  const own = { id: item_id, name: item, isSource: true, status, message, outputs };
  return [
    { ...asRecipe, ...own, remark: "", remark_line: null, misfit_checks: source.misfit_checks },
    ...stops,
  ];
}

export function isAcceptable(stop: Stop, { rebuild_runtime }: Report["options"]): boolean {
  if (stop.decision) return false;
  if (stop.status === "needs_run") return rebuild_runtime || stop.rewritten;
  return stop.status === "needs_update" || (stop.refreshes && stop.status !== "blocked");
}

/** Whether there is nothing to say about it. */
export const isQuiet = (stop: Stop) =>
  standingOf(stop) === "ok" && !(stop.remark || stop.rewritten || stop.misfit_checks.length);

export function hasWorkLeft(report: Report): boolean {
  const settled: Standing[] = ["ok", "updated", "skip", "fine"];
  return (
    report.state === "running" ||
    stopsOf(report).some((stop) => !settled.includes(standingOf(stop)))
  );
}

/** What must be accepted before a recipe's editor sees the columns that break it. */
export function acceptableBefore(graph: Graph, report: Report, recipe: string): string[] {
  const upstream = new Set(graph.beyond([recipe], "upstream"));
  return stopsOf(report)
    .filter((stop) => upstream.has(stop.id) && standingOf(stop) === "needs_update")
    .map((stop) => stop.id);
}

export interface ColumnChange {
  kind: "added" | "removed" | "renamed" | "retyped" | "other";
  /** With its sign, so that colour is not all that tells. */
  text: string;
  label: string;
}

export function changesIn(difference: Difference): ColumnChange[] {
  const change = (kind: ColumnChange["kind"], text: string, label: string) => ({
    kind,
    text,
    label,
  });
  return [
    ...difference.removed.map(({ name }) => change("removed", `− ${name}`, `Removes ${name}`)),
    ...difference.added.map(({ name, type }) =>
      change("added", `+ ${name}`, `Adds ${name} (${type})`),
    ),
    ...difference.renamed.map(({ before, after }) =>
      change("renamed", `${before} → ${after}`, `Renames ${before} to ${after}`),
    ),
    ...difference.retyped.map(({ name, before, after }) =>
      change(
        "retyped",
        `${name}: ${before} → ${after}`,
        `Turns ${name} from ${before} to ${after}`,
      ),
    ),
    ...difference.optional.map((name) =>
      change("other", `${name}: optional`, `Makes ${name} null where a file lacks it`),
    ),
    ...(difference.reordered ? [change("other", "new order", "Reorders the columns")] : []),
  ];
}

const CHANGES_IN_A_TOOLTIP = 6;

export function marksOf(stops: Stop[]): Record<string, Mark> {
  const marks: Record<string, Mark> = {};
  for (const stop of stops) {
    const look = STANDINGS[standingOf(stop)];
    for (const { item_id, difference } of stop.outputs) {
      const [first, ...others] = changesIn(difference);
      if (!first) continue;
      const told = [first, ...others].slice(0, CHANGES_IN_A_TOOLTIP).map((each) => each.label);
      marks[item_id] = {
        tone: look.tone,
        icon: Columns3,
        caption: others.length ? `${others.length + 1} changes` : first.text,
        label: `${told.join(". ")}${others.length < CHANGES_IN_A_TOOLTIP ? "" : "…"}`,
      };
    }
    marks[stop.id] = {
      ...look,
      caption: isQuiet(stop) ? undefined : look.caption,
      label: stop.message ? `${look.caption}: ${stop.message}` : look.caption,
    };
  }
  return marks;
}
