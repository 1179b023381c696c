/** The canvas's edits, each as the operations of one change. */
import type { Item, Operation, Point, Recipe, Schemas, SourceDraft } from "../api/types";
import {
  FRAME,
  framesOf,
  freeSpot,
  type Positions,
  STEP,
  setApart,
  spotAfter,
  zoneAt,
} from "../canvas/geometry";
import { placing, positionsOf, tidyPositions } from "../canvas/layout";
import { droppingLookups } from "../checks/lookups";
import { type Edit, update } from "../flow/editing";
import { type Graph, newId } from "../flow/graph";
import { withoutOutputs } from "../recipes/outputRoles";
import { releasing } from "../scenarios/references";

/** Where on the canvas the user asked for something. */
export interface Place {
  position: Point;
  zone?: string;
}

export function listed(graph: Graph, ids: string[]): string {
  return ids.length > 3 ? `${ids.length} nodes` : ids.map((id) => graph.nameOf(id)).join(", ");
}

export const add = (node: Schemas["AddRequest"]["node"]): Operation => ({ op: "add", node });

/** An item that is dropped inside another zone's frame joins that zone. */
export async function moveNodes(graph: Graph, moved: Positions): Promise<Edit> {
  const before = await positionsOf(graph);
  const frames = framesOf(graph, before);
  const [only, ...others] = [...moved].filter(([id]) => graph.items.has(id));
  const after = new Map([...before, ...moved]);
  if (only && !others.length) {
    const [id, position] = only;
    const own = graph.items.get(id)?.zone;
    const zone = zoneAt(new Map([...frames].filter(([each]) => each !== own)), position);
    if (zone && zone !== zoneAt(frames, before.get(id) ?? position)) {
      // Its recipe changes zone with it, and would stretch the frame back to where it was.
      const parent = graph.parents.get(id)?.id;
      if (parent && !moved.has(parent)) {
        after.delete(parent);
        after.set(parent, freeSpot(after, { ...position, x: position.x - STEP.x }));
      }
      const joining = graph.withSiblings([id]).map((item) => update(item, { zone }));
      const operations = [...placing(graph, after), ...joining];
      return { summary: `Move ${graph.nameOf(id)} to ${graph.nameOf(zone)}`, operations };
    }
  }
  return { summary: `Move ${listed(graph, [...moved.keys()])}`, operations: placing(graph, after) };
}

export async function tidy(graph: Graph): Promise<Edit> {
  const operations = placing(graph, await tidyPositions(graph));
  // A change needs an operation, even where all is tidy already.
  return {
    summary: "Tidy the layout",
    operations: [{ op: "update_project", fields: {} }, ...operations],
  };
}

/** Nodes that lie outside the zone's frame go to free space at its foot. */
export async function moveToZone(graph: Graph, ids: string[], zone: string | null): Promise<Edit> {
  const positions = new Map(await positionsOf(graph));
  const frames = framesOf(graph, positions);
  const frame = frames.get(zone ?? "");
  const items = graph.withSiblings(ids);
  for (const id of items) {
    const [parent, position] = [graph.parents.get(id), positions.get(id) as Point];
    if ((zoneAt(frames, position) ?? null) === zone) continue;
    positions.delete(id);
    if (parent) positions.delete(parent.id);
    if (zone) positions.delete(zone);
    const below = spotAfter(positions, []).y + STEP.y / 2;
    const wanted = frame
      ? { x: frame.x + FRAME.side, y: frame.y + FRAME.top }
      : { x: position.x, y: below };
    const spot = freeSpot(positions, wanted, parent ? 2 : 1);
    if (parent) positions.set(parent.id, spot);
    positions.set(id, parent ? { ...spot, x: spot.x + STEP.x } : spot);
  }
  return {
    summary: `Move ${listed(graph, items)} ${zone ? `to ${graph.nameOf(zone)}` : "out of the zone"}`,
    operations: [...placing(graph, positions), ...items.map((id) => update(id, { zone }))],
  };
}

export async function createZone(
  graph: Graph,
  title: string,
  ids: string[],
  place?: Place,
): Promise<Edit> {
  const id = newId();
  const key =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("_") ?? "zone";
  const name = graph.freeName(
    key,
    graph.snapshot.zones.map((zone) => zone.name),
  );
  const items = graph.withSiblings(ids);
  const members = items.flatMap((item) => [item, graph.parents.get(item)?.id ?? item]);
  const operations = [
    ...placing(
      graph,
      setApart(
        await positionsOf(graph),
        members,
        items.some((item) => graph.items.get(item)?.zone),
      ),
    ),
    add({ kind: "zone", id, name, title, position: place?.position }),
    ...items.map((item) => update(item, { zone: id })),
  ];
  return { summary: `Create the zone ${title}`, operations };
}

type NewItem = Pick<Item, "kind" | "id" | "name"> & {
  source?: SourceDraft;
  partitioning?: Item["partitioning"];
};

export function addSource(
  graph: Graph,
  id: string,
  name: string,
  source: SourceDraft,
  place?: Place,
  partitioning?: Item["partitioning"],
): Promise<Edit> {
  return addItem(graph, { kind: "dataset", id, name, source, partitioning }, place);
}

/** One that no recipe builds. */
export async function addItem(graph: Graph, item: NewItem, place?: Place): Promise<Edit> {
  const positions = await positionsOf(graph);
  const position = place ? freeSpot(positions, place.position) : spotAfter(positions, []);
  // Below a zone, a whole step would still touch its frame.
  if (!place && graph.zones.size) position.y += STEP.y / 4;
  const node = add({ ...item, position, zone: place?.zone });
  return { summary: `Add ${item.name}`, operations: [...placing(graph, positions), node] };
}

/** A recipe cannot be without an input, its last output or its main one, so it goes with them. */
export function removal(graph: Graph, ids: string[], withDownstream: boolean) {
  const chosen = ids.filter((id) => graph.items.has(id));
  const lost = graph.snapshot.recipes.filter(
    (recipe) => ids.includes(recipe.id) || !withoutOutputs(recipe, new Set(chosen)),
  );
  const made = lost.flatMap((recipe) => recipe.outputs);
  const dependants = [...new Set([...made, ...graph.downstream([...chosen, ...made])])].filter(
    (id) => !ids.includes(id),
  );
  const items = new Set(withDownstream ? [...chosen, ...dependants] : chosen);
  const recipes = graph.snapshot.recipes.filter(
    (recipe) =>
      ids.includes(recipe.id) ||
      recipe.inputs.some((each) => items.has(each.item)) ||
      !withoutOutputs(recipe, items),
  );
  const zones = ids.filter((id) => graph.zones.has(id));
  const gone = new Set([...items, ...recipes.map((recipe) => recipe.id), ...zones]);
  const stays = <T extends Item | Recipe>(nodes: T[]) => nodes.filter((node) => !gone.has(node.id));
  const operations: Operation[] = [
    ...[...gone].map((id): Operation => ({ op: "remove", id })),
    ...stays(graph.snapshot.items)
      .filter((item) => gone.has(item.zone ?? ""))
      .map((item) => update(item.id, { zone: null })),
    ...stays(graph.snapshot.recipes)
      .filter((recipe) => recipe.outputs.some((id) => gone.has(id)))
      .map((recipe) =>
        update(recipe.id, {
          outputs: recipe.outputs.filter((id) => !gone.has(id)),
          settings: withoutOutputs(recipe, gone) ?? recipe.settings,
        }),
      ),
    ...releasing(graph, gone),
    ...droppingLookups(graph, gone),
  ];
  return {
    gone,
    dependants,
    recipes: recipes.map((recipe) => recipe.id).filter((id) => !ids.includes(id)),
    edit: async (): Promise<Edit> => ({
      summary: `Delete ${listed(graph, ids)}`,
      operations: [...placing(graph, await positionsOf(graph)), ...operations],
    }),
  };
}
