/** Adding and changing a recipe, together with the datasets that it builds. */
import type { Item, Point, Recipe } from "../api/types";
import {
  framesOf,
  freeSpot,
  type Positions,
  STEP,
  spotAfter,
  withArrows,
  zoneAt,
} from "../canvas/geometry";
import { placing, positionsOf } from "../canvas/layout";
import { type Edit, update } from "../flow/editing";
import { type Graph, newId } from "../flow/graph";
import { copiedSettings } from "./copiedSettings";
import { add } from "./edits";

export type RecipeFields = Pick<Recipe, "type" | "inputs" | "settings" | "dependencies"> &
  Partial<Pick<Recipe, "engine">>;

/** Each is an item that has no other recipe, or a new one. */
type Outputs = (Item | Pick<Item, "kind" | "name">)[];

const exists = (output: Outputs[number]): output is Item => "id" in output;
const existing = (outputs: Outputs) => outputs.find(exists);

/** New ones land in free space after the recipe. */
function making(
  positions: Positions,
  recipe: Point,
  outputs: Outputs,
  fields: Pick<Partial<Item>, "zone" | "partitioning">,
) {
  const taken = new Map(positions);
  const ids = outputs.map((each) => (exists(each) ? each.id : newId()));
  const operations = outputs.flatMap((output, index) => {
    if (exists(output)) return [];
    const id = ids[index] as string;
    const position = freeSpot(taken, { x: recipe.x + STEP.x, y: recipe.y });
    taken.set(id, position);
    return add({ ...output, id, position, ...fields });
  });
  return { ids, operations };
}

/** It lands after its inputs, in the zone that is there; or before an output that exists. */
export async function addRecipe(
  graph: Graph,
  id: string,
  fields: RecipeFields,
  outputs: Outputs,
  partitioning: Item["partitioning"],
): Promise<Edit> {
  const positions = await positionsOf(graph);
  const inputs = fields.inputs.map((each) => each.item);
  const adopted = existing(outputs);
  const before = positions.get(adopted?.id ?? "");
  const position = before
    ? freeSpot(positions, { ...before, x: before.x - STEP.x })
    : spotAfter(withArrows(graph, positions), inputs, 2);
  const zone = adopted
    ? adopted.zone
    : (zoneAt(framesOf(graph, positions), { ...position, x: position.x + STEP.x }) ??
      graph.items.get(inputs[0] ?? "")?.zone);
  const made = making(positions, position, outputs, { zone, partitioning });
  const [first] = outputs.map((each) => each.name);
  const name = graph.freeName(`compute_${first}`);
  return {
    summary: adopted ? `Add a recipe for ${adopted.name}` : `Add ${first} and its recipe`,
    operations: [
      ...placing(graph, positions),
      ...made.operations,
      add({ kind: "recipe", id, name, outputs: made.ids, position, ...fields }),
    ],
  };
}

export async function editRecipe(
  graph: Graph,
  recipe: Recipe,
  fields: Partial<RecipeFields>,
  outputs: Outputs,
  partitioning: Item["partitioning"],
): Promise<Edit> {
  const grows = !outputs.every(exists);
  const positions: Positions = grows ? await positionsOf(graph) : new Map();
  const zone = existing(outputs)?.zone ?? graph.zoneOf(recipe);
  const made = making(positions, positions.get(recipe.id) as Point, outputs, {
    zone,
    partitioning,
  });
  return {
    summary: `Edit ${recipe.name}`,
    operations: [
      ...(grows ? placing(graph, positions) : []),
      ...made.operations,
      update(recipe.id, { ...fields, outputs: made.ids }),
    ],
  };
}

export function duplicate(graph: Graph, recipe: Recipe): Promise<Edit> {
  const { type, inputs, dependencies, engine, outputs } = recipe;
  const names = outputs.map((id) => graph.freeName(`${graph.nameOf(id)}_copy`));
  const settings = copiedSettings(
    recipe,
    outputs.map((id) => graph.nameOf(id)),
    names,
  );
  const partitioning = graph.items.get(outputs[0] ?? "")?.partitioning ?? null;
  const copies = names.map((name, index) => ({
    name,
    kind: graph.items.get(outputs[index] ?? "")?.kind ?? "dataset",
  }));
  const fields = { type, inputs, settings, dependencies, engine };
  return addRecipe(graph, newId(), fields, copies, partitioning);
}
