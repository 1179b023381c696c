/** Which nodes and arrows of a large Flow are elements. The sketch paints the others. */
import { useMemo } from "react";
import type { ArrowEdge } from "./Arrow";
import type { CanvasNode } from "./nodes";
import { overlap, type Scene } from "./scene";
import type { Region } from "./useRegion";

const MOST = { nodes: 160, arrows: 240, selected: 20 };
/** Below it, names cannot be read. */
const LEAST_ZOOM = 0.45;

export interface Elements {
  nodes: CanvasNode[];
  edges: ArrowEdge[];
}

function closeUp({ boxes, arrows }: Scene, region: Region | null) {
  const inside = new Set<string>();
  if (region && region.zoom >= LEAST_ZOOM) {
    for (const [id, box] of boxes) if (overlap(box, region)) inside.add(id);
  }
  if (!inside.size || inside.size > MOST.nodes) return { ids: [], edges: [] };
  const ends = ({ source, target }: ArrowEdge) => +inside.has(source) + +inside.has(target);
  const edges = arrows
    .flatMap(({ edge }) => (ends(edge) ? edge : []))
    .sort((a, b) => ends(b) - ends(a))
    .slice(0, MOST.arrows);
  return { ids: [...inside, ...edges.flatMap(({ source, target }) => [source, target])], edges };
}

/** The node under the pointer and a small selection are elements at any zoom, to be handled. */
export function useElements(
  scene: Scene | null,
  region: Region | null,
  selection: string[],
  pointed: string | undefined,
): Elements | null {
  const near = useMemo(() => scene && closeUp(scene, region), [scene, region]);
  return useMemo(() => {
    if (!scene || !near) return null;
    const ids = new Set([...near.ids, ...selection.slice(0, MOST.selected), pointed]);
    const nodes: CanvasNode[] = [];
    for (const [id, { node }] of scene.boxes) if (ids.has(id)) nodes.push(node);
    return { nodes, edges: near.edges };
  }, [scene, near, selection, pointed]);
}
