/** What a change to a dataset's partitioning entails for the nodes around it. */
import type { Item, Operation, Recipe, Status } from "../api/types";
import { update } from "../flow/editing";
import type { Graph } from "../flow/graph";
import { type Dependencies, fitting } from "../recipes/dependencies";
import { same } from "../shell/lists";
import { type Dimension, layoutOf, type Partitioning } from "./dimensions";

export const dimensionsIn = (graph: Graph, item: string | undefined): Dimension[] =>
  graph.items.get(item ?? "")?.partitioning?.dimensions ?? [];

/** A dependency follows its dimension through a rename. */
function carried(given: Dependencies[string], before: Dimension[], after: Dimension[]) {
  const successor = (old: Dimension, index: number) => {
    if (old.period) return after.find((each) => each.period);
    const there = before.length === after.length ? after[index] : undefined;
    const renamed = there?.column === old.column && !before.some((d) => d.name === there?.name);
    return after.find((each) => each.name === old.name) ?? (renamed ? there : undefined);
  };
  return Object.fromEntries(
    before.flatMap((old, index) => {
      const [dependency, next] = [given[old.name], successor(old, index)];
      // Fixed values and code speak of the old kind of value.
      const literal = dependency?.function === "values" || dependency?.function === "python";
      const stays = dependency && next && (!literal || next.period === old.period);
      return stays ? [[next.name, dependency]] : [];
    }),
  );
}

const usedDimensions = (recipe: Recipe) =>
  [...JSON.stringify(recipe.settings).matchAll(/\$\{partition\.(\w+)\}/g)].map((each) => each[1]);

const sizeOf = (dependencies: Dependencies) =>
  Object.values(dependencies).flatMap(Object.keys).length;

/**
 * The operations on other nodes, and what the user should know of them. The outputs of one recipe
 * share their dimensions. With `withParent` false, the caller sees to that recipe itself.
 */
export function repartitioning(
  graph: Graph,
  item: Item,
  partitioning: Partitioning | null,
  withParent = true,
) {
  const operations: Operation[] = [];
  const notes: string[] = [];
  const [before, after] = [dimensionsIn(graph, item.id), partitioning?.dimensions ?? []];
  const changed = graph.withSiblings([item.id]);
  if (same(before, after)) return { operations, notes };
  for (const id of changed.filter((each) => each !== item.id)) {
    const missing_as_empty = graph.items.get(id)?.partitioning?.missing_as_empty ?? false;
    operations.push(
      update(id, { partitioning: partitioning && { dimensions: after, missing_as_empty } }),
    );
    notes.push(`${graph.nameOf(id)} changes with it, as the same recipe builds it.`);
  }
  if (layoutOf(item.partitioning) === layoutOf(partitioning)) return { operations, notes };

  const dimensionsOf = (id: string) => (changed.includes(id) ? after : dimensionsIn(graph, id));
  const parent = withParent ? graph.parents.get(item.id) : undefined;
  const readers = new Set(changed.flatMap((id) => graph.readersOf(id)));
  for (const recipe of parent ? [parent, ...readers] : readers) {
    const moved = Object.entries(recipe.dependencies).map(([id, given]) => [
      id,
      changed.includes(id) ? carried(given, before, after) : given,
    ]);
    const output = dimensionsOf(recipe.outputs[0] ?? "");
    const dependencies = fitting(Object.fromEntries(moved), recipe.inputs, dimensionsOf, output);
    if (!same(dependencies, recipe.dependencies)) {
      operations.push(update(recipe.id, { dependencies }));
    }
    if (sizeOf(dependencies) < sizeOf(recipe.dependencies)) {
      notes.push(`${recipe.name} loses its choice of which partitions to read.`);
    }
    if (recipe === parent) {
      const lost = usedDimensions(recipe).find((name) => !after.some((d) => d.name === name));
      if (lost) notes.push(`${recipe.name} uses \${partition.${lost}}, so it will need mending.`);
    } else if (recipe.settings.redispatch && after.length) {
      notes.push(`${recipe.name} splits an unpartitioned input, so it will need mending.`);
    } else if (!after.length && output.length && !recipe.settings.redispatch) {
      const name = graph.nameOf(recipe.outputs[0] ?? "");
      notes.push(`Each partition of ${name} will be built from all of ${item.name}.`);
    }
  }
  return { operations, notes };
}

/** What becomes of the data that is built, if anything. */
export function dataNote(
  graph: Graph,
  item: Item,
  partitioning: Partitioning | null,
  status: Status | undefined,
): string | undefined {
  const relaid = layoutOf(item.partitioning) !== layoutOf(partitioning);
  if (item.source) {
    const read = relaid && graph.readersOf(item.id).length > 0;
    return read ? "Its files stay as they are. What is built from it becomes outdated." : undefined;
  }
  if (!status || status.state === "never_built") return undefined;
  if (item.kind === "folder" && !graph.parents.has(item.id)) {
    const note = `${item.name} starts empty. Its present files are set aside, and are back if you undo this.`;
    return relaid ? note : undefined;
  }
  if (relaid) {
    return `${item.name} will have to be built again. Its present data is set aside, and is back if you undo this.`;
  }
  return same(item.partitioning?.dimensions, partitioning?.dimensions)
    ? undefined
    : `${item.name} keeps its data until it is built again.`;
}
