import dagre from "@dagrejs/dagre";
import type { Point } from "../api/types";

export interface LayoutRequest {
  nodes: { id: string; zone: string | null }[];
  edges: [string, string][];
  step: Point;
}

function layOut({ nodes, edges, step }: LayoutRequest): [string, Point][] {
  const graph = new dagre.graphlib.Graph({ compound: true });
  // Each gap counts twice between zones, which leaves the room that their frames need.
  graph.setGraph({ rankdir: "LR", ranksep: step.x - 40, nodesep: step.y - 90, edgesep: 30 });
  // Prefixed, since dagre keeps ids as object keys, and digits alone would change their order.
  for (const { id, zone } of nodes) {
    graph.setNode(`n${id}`, { width: 40, height: 90 });
    if (zone) graph.setNode(`z${zone}`, {}).setParent(`n${id}`, `z${zone}`);
  }
  for (const [from, to] of edges) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph);
  return nodes.map(({ id }) => {
    const { x, y } = graph.node(`n${id}`);
    return [id, { x: Math.round(x), y: Math.round(y) }];
  });
}

self.onmessage = ({ data }: MessageEvent<LayoutRequest>) => self.postMessage(layOut(data));
