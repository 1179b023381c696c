/** What the panel and the canvas make of a check's findings. */
import { CircleHelp, Columns3, DatabaseZap, TriangleAlert } from "lucide-react";
import { openDialog } from "../../actions/Dialogs";
import type { Schemas } from "../../api/types";
import type { Mark } from "../../canvas/marks";
import type { Graph } from "../../flow/graph";

export type Report = Schemas["CheckReport"];
export type Finding = Schemas["CheckFinding"];

export const KINDS = {
  broken: { caption: "Broken", tone: "bad", icon: TriangleAlert },
  definition_data: { caption: "Data differs", tone: "warn", icon: DatabaseZap },
  recipe_schema: { caption: "Schema differs", tone: "warn", icon: Columns3 },
  unchecked: { caption: "Not checked", tone: "muted", icon: CircleHelp },
} satisfies Record<Finding["kind"], Omit<Mark, "label">>;

/** Of a partitioned dataset it offers all partitions, since any of them may be behind. */
export function offerBuild(graph: Graph, targets: string[]) {
  const partitions = targets.some((id) => graph.items.get(id)?.partitioning) ? "*" : undefined;
  openDialog({ kind: "build", request: { targets, partitions } });
}

export function marksOf(findings: Finding[]): Record<string, Mark> {
  return Object.fromEntries(
    findings.map(({ node_id, kind, message }) => [
      node_id,
      { ...KINDS[kind], label: `${KINDS[kind].caption}. ${message}` },
    ]),
  );
}
