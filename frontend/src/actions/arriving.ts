/** Edits of recipes that begin on the canvas, at the end of a drag or on an arrow. */
import type { Item, Operation, Point, Recipe } from "../api/types";
import { framesOf, freeSpot, type Positions, STEP, zoneAt } from "../canvas/geometry";
import { placing, positionsOf } from "../canvas/layout";
import { appearance } from "../flow/appearance";
import { type Edit, update } from "../flow/editing";
import { type Graph, inputIds } from "../flow/graph";
import { fitting } from "../recipes/dependencies";
import { reads, recipeKind } from "../recipes/kinds";
import { dimensionsIn } from "../settings/repartitioning";
import { add } from "./edits";

/** In the editor's URL: a point as "x,y", or the ids of the readers. */
export type ArrivalQuery = { at?: string; before?: string };

export interface Arrival {
  at?: Point;
  /** The dataset at the start of the arrow. */
  item: string;
  /** Those that will read the new recipe's first output in its place. */
  readers: Recipe[];
}

export function arrivalOf(graph: Graph, search: URLSearchParams): Arrival {
  const item = search.get("inputs") ?? "";
  const before = search.get("before")?.split(",") ?? [];
  const point = /^(-?\d{1,8}),(-?\d{1,8})$/.exec(search.get("at") ?? "");
  return {
    item,
    at: point ? { x: Number(point[1]), y: Number(point[2]) } : undefined,
    readers: graph.readersOf(item).filter((reader) => before.includes(reader.id)),
  };
}

export function whyNotInput(graph: Graph, item: string, recipe: Recipe): string | undefined {
  const [name, most] = [graph.nameOf(item), recipeKind(recipe.type).inputs[1]];
  if (inputIds(recipe).includes(item)) return `${recipe.name} reads ${name} already.`;
  const kind = graph.items.get(item)?.kind ?? "dataset";
  if (!reads(recipe.type, kind)) {
    const reader = kind === "model" ? "A Score or Evaluate recipe" : "A Python recipe";
    return `${recipe.name} reads no ${kind}s. ${reader} can read ${name}.`;
  }
  if (graph.beyond([recipe.id], "downstream").includes(item)) {
    return `That would make a cycle: ${name} depends on ${recipe.name}.`;
  }
  if (recipe.inputs.length < most) return undefined;
  const takes = `a ${appearance(recipe).label} takes ${most === 1 ? "one input" : "two inputs"}`;
  return `${recipe.name} is full: ${takes}. Open it to choose another.`;
}

/** An arrow has no room for two nodes, so all that lies to the right of its start moves on. */
function withRoom(positions: Positions, start: Point, readers: Point[]): Positions {
  const lacking = start.x + 3 * STEP.x - Math.min(...readers.map(({ x }) => x));
  const by = Math.min(Math.max(lacking, 0), 2 * STEP.x);
  return new Map(
    [...positions].map(([id, { x, y }]) => [id, { x: x > start.x + STEP.x / 2 ? x + by : x, y }]),
  );
}

function rewired(graph: Graph, reader: Recipe, from: string, to: Item): Operation {
  const inputs = reader.inputs.map((each) =>
    each.item === from ? { ...each, item: to.id } : each,
  );
  const { [from]: given, ...others } = reader.dependencies;
  const dependencies = fitting(
    given ? { ...others, [to.id]: given } : others,
    inputs,
    (item) => (item === to.id ? (to.partitioning?.dimensions ?? []) : dimensionsIn(graph, item)),
    dimensionsIn(graph, reader.outputs[0] ?? ""),
  );
  return update(reader.id, { inputs, dependencies });
}

/** The edit that adds a recipe, amended so that it arrives where it was asked for. */
export async function arriving(graph: Graph, edit: Edit, arrival: Arrival): Promise<Edit> {
  const { at, item, readers } = arrival;
  const added = edit.operations.flatMap((each) => (each.op === "add" ? each.node : []));
  const recipe = added.find((node) => node.kind === "recipe") as Recipe | undefined;
  if (!recipe || !(at || readers.length)) return edit;
  const outputs = added.filter((node) => node !== recipe) as Item[];
  const first = [...outputs, ...graph.snapshot.items].find(({ id }) => id === recipe.outputs[0]);
  const amended = {
    summary: readers.length ? `Insert ${first?.name} after ${graph.nameOf(item)}` : edit.summary,
    operations: [
      ...edit.operations,
      ...readers.map((reader) => rewired(graph, reader, item, first as Item)),
    ],
  };
  // With an output that exists, the recipe stays beside that.
  if (outputs.length < recipe.outputs.length) return amended;

  const before = await positionsOf(graph);
  const start = before.get(item) as Point;
  const ends = readers.map(({ id }) => before.get(id) as Point);
  const positions = at ? before : withRoom(before, start, ends);
  const wanted = at ?? { x: start.x + STEP.x, y: ends.length > 1 ? start.y : (ends[0] as Point).y };
  const position = freeSpot(positions, wanted, 2);
  const zone = at
    ? (zoneAt(framesOf(graph, before), at) ?? null)
    : (graph.items.get(inputIds(recipe)[0] ?? "")?.zone ?? null);
  const taken = new Map(positions);
  const placed = outputs.map((output) => {
    taken.set(output.id, freeSpot(taken, { ...position, x: position.x + STEP.x }));
    return add({ ...output, zone, position: taken.get(output.id) });
  });
  return {
    summary: amended.summary,
    operations: [
      ...placed,
      add({ ...recipe, position }),
      ...amended.operations.filter((each) => each.op !== "add"),
      ...placing(graph, positions),
    ],
  };
}
