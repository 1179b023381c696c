/** The arrows that are left to draw, once nodes are hidden and zones collapsed. */
import type { Graph } from "../flow/graph";
import type { ArrowEdge } from "./Arrow";
import { edgesOf } from "./layout";

/** By node: its own id, or that of the collapsed zone that stands for it. Hidden ones are missing. */
export type StandIns = Map<string, string>;

export function standIns(graph: Graph, hidden: Set<string>, collapsed: string[]): StandIns {
  const shown = graph.shapes.filter((node) => !hidden.has(node.id));
  return new Map(
    shown.map((node) => {
      const zone = graph.zoneOf(node);
      return [node.id, zone && collapsed.includes(zone) ? zone : node.id];
    }),
  );
}

export function arrowsOf(graph: Graph, drawn: StandIns): ArrowEdge[] {
  const arrows = new Map<string, ArrowEdge>();
  for (const [from, to] of edgesOf(graph)) {
    const [source, target] = [drawn.get(from), drawn.get(to)];
    if (!source || !target || source === target) continue;
    const id = `${source}-${target}`;
    const links = arrows.get(id)?.data?.links ?? [];
    links.push(graph.recipes.has(from) ? { recipe: from, item: to } : { recipe: to, item: from });
    const ariaLabel = `${graph.nameOf(source)} to ${graph.nameOf(target)}`;
    arrows.set(id, { id, type: "arrow", source, target, data: { links }, ariaLabel });
  }
  return [...arrows.values()];
}
