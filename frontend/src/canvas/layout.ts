/** Positions for nodes that have none stored, as after `flowstudio apply`. */
import type { Operation, Point } from "../api/types";
import { update } from "../flow/editing";
import { type Graph, inputIds } from "../flow/graph";
import { type Positions, STEP, spotAfter } from "./geometry";
import { inLayers } from "./layers";
import type { LayoutRequest } from "./layout.worker";

export function edgesOf(graph: Graph): [string, string][] {
  return graph.snapshot.recipes.flatMap((recipe) => [
    ...inputIds(recipe).map((item): [string, string] => [item, recipe.id]),
    ...recipe.outputs.map((item): [string, string] => [recipe.id, item]),
  ]);
}

/** Beyond this many nodes, dagre takes seconds. */
const MOST_FOR_DAGRE = 500;

/** A fresh layout of the whole Flow, whatever is stored. */
export async function tidyPositions(graph: Graph): Promise<Positions> {
  const nodes = graph.shapes.map((node) => ({ id: node.id, zone: graph.zoneOf(node) }));
  const request: LayoutRequest = { nodes, edges: edgesOf(graph), step: STEP };
  if (nodes.length > MOST_FOR_DAGRE) return completed(graph, new Map(inLayers(request)));
  const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
  const placed = await new Promise<[string, Point][]>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    // If dagre gives up, the nodes are placed one by one.
    worker.onerror = (event) => {
      event.preventDefault();
      resolve([]);
    };
    worker.postMessage(request);
  });
  worker.terminate();
  return completed(graph, new Map(placed));
}

/** Places each node that lacks a position after its inputs, without moving any other. */
function completed(graph: Graph, positions: Positions): Positions {
  const before = (id: string) => {
    const [recipe, parent] = [graph.recipes.get(id), graph.parents.get(id)];
    return recipe ? inputIds(recipe) : parent ? [parent.id] : [];
  };
  const stack = graph.shapes.map((node) => node.id).reverse();
  for (let id = stack.pop(); id; id = stack.pop()) {
    if (positions.has(id)) continue;
    const first = before(id).filter((other) => !positions.has(other));
    if (first.length) stack.push(id, ...first);
    else positions.set(id, spotAfter(positions, before(id), graph.recipes.has(id) ? 2 : 1));
  }
  const used = new Set(graph.snapshot.items.map((item) => item.zone));
  for (const { id } of graph.snapshot.zones) {
    if (used.has(id)) positions.delete(id);
    else if (!positions.has(id)) {
      const { x, y } = spotAfter(positions, []);
      positions.set(id, { x, y: y + STEP.y / 2 });
    }
  }
  return positions;
}

const known = new WeakMap<Graph, Positions | Promise<Positions>>();

/** At once, unless no node has a position yet. */
export function positionsOf(graph: Graph): Positions | Promise<Positions> {
  let positions = known.get(graph);
  if (!positions) {
    const nodes = [...graph.shapes, ...graph.snapshot.zones];
    const stored = new Map(nodes.flatMap(({ id, position }) => (position ? [[id, position]] : [])));
    const blank = graph.shapes.length > 0 && graph.shapes.every((node) => !node.position);
    positions = blank ? tidyPositions(graph) : completed(graph, stored);
    known.set(graph, positions);
  }
  return positions;
}

/** Stores each position that differs. Computed ones too, or they would shift at the next edit. */
export function placing(graph: Graph, positions: Positions): Operation[] {
  return [...positions].flatMap(([id, position]) => {
    const node = graph.node(id);
    const stays = node?.position?.x === position.x && node.position.y === position.y;
    return !node || stays ? [] : [update(id, { position })];
  });
}
