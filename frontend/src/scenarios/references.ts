/** The nodes that scenarios point to, and what is left of a scenario once some are deleted. */
import type { Operation } from "../api/types";
import { update } from "../flow/editing";
import type { Graph } from "../flow/graph";
import type { Scenario, Step, Trigger } from "./types";

type Gone = ReadonlySet<string>;

function pointers(part: Step | Trigger): (string | null)[] {
  switch (part.type) {
    case "build":
      return [...part.targets, part.zone];
    case "check_flow":
      return [...part.nodes, part.zone];
    case "propagate":
      return [part.node];
    case "check_data":
      return part.datasets;
    case "set_variables":
      return part.variables.map((each) => each.dataset);
    case "run_scenario":
      return [part.scenario];
    case "source":
      return part.sources;
    case "schedule":
      return [];
  }
}

export const pointsTo = (part: Step | Trigger, ids: Gone) =>
  pointers(part).some((id) => id !== null && ids.has(id));

export const byName = (graph: Graph) =>
  graph.snapshot.scenarios.toSorted((a, b) => a.name.localeCompare(b.name));

export const scenariosNaming = (graph: Graph, ids: Gone) =>
  byName(graph).filter(({ steps, triggers }) =>
    [...steps, ...triggers].some((part) => pointsTo(part, ids)),
  );

/** Null if nothing is left for it to act on. It cannot stay then, as an empty list means all. */
export function narrowed<T extends Step | Trigger>(part: T, gone: Gone): T | null {
  if (!pointsTo(part, gone)) return part;
  const fields = remaining(part, gone);
  const anyLeft = Object.values(fields).some((each) => each?.length);
  return anyLeft ? { ...part, ...fields } : null;
}

function remaining(part: Step | Trigger, gone: Gone): Record<string, { length: number } | null> {
  const kept = (ids: string[]) => ids.filter((id) => !gone.has(id));
  switch (part.type) {
    case "build":
      return { targets: kept(part.targets) };
    case "check_flow":
      return { nodes: kept(part.nodes), zone: gone.has(part.zone ?? "") ? null : part.zone };
    case "check_data":
      return { datasets: kept(part.datasets) };
    case "set_variables":
      return { variables: part.variables.filter((each) => !gone.has(each.dataset ?? "")) };
    case "source":
      return { sources: kept(part.sources) };
    default:
      return {};
  }
}

/** The scenarios that stay, and would point to something that does not. */
export const scenariosLosing = (graph: Graph, gone: Gone) =>
  scenariosNaming(graph, gone).filter(({ id }) => !gone.has(id));

/** For the change that deletes these nodes. */
export function releasing(graph: Graph, gone: Gone): Operation[] {
  const changed = (scenario: Scenario, field: "steps" | "triggers") => {
    const parts: (Step | Trigger)[] = scenario[field];
    if (!parts.some((part) => pointsTo(part, gone))) return {};
    return { [field]: parts.flatMap((part) => narrowed(part, gone) ?? []) };
  };
  return scenariosLosing(graph, gone).map((each) =>
    update(each.id, { ...changed(each, "steps"), ...changed(each, "triggers") }),
  );
}
