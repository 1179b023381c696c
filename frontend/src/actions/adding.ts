/** Actions that open the editor of a new recipe. */
import { Plus } from "lucide-react";
import type { NavigateFunction } from "react-router";
import type { Link } from "../canvas/Arrow";
import type { Graph } from "../flow/graph";
import { RECIPE_KINDS, reads, writes } from "../recipes/kinds";
import { paths } from "../shell/paths";
import type { Action } from "./actions";
import type { ArrivalQuery } from "./arriving";

export function newRecipes(
  graph: Graph,
  navigate: NavigateFunction,
  ids: string[],
  arrival: ArrivalQuery = {},
): Action[] {
  const { key, items, datasets } = graph;
  const inputs = ids.filter((id) => items.has(id) && items.get(id)?.kind !== "model");
  const ofFolder = inputs.some((id) => items.get(id)?.kind === "folder");
  const kinds = Object.entries(RECIPE_KINDS).filter(([type]) => !ofFolder || reads(type, "folder"));
  return kinds.map(([type, { label, icon, hint, family, ...kind }]) => {
    const [least, most] = kind.inputs;
    return {
      ...{ label, icon, family },
      value: hint,
      disabled:
        (!!arrival.before && !writes(type, "dataset") && "It writes a folder") ||
        (least > 0 && !datasets.length && "Add a dataset first") ||
        (inputs.length > most && `It takes ${most === 1 ? "one input" : "two inputs"}`),
      run: () => navigate(paths.newRecipe(key, type, inputs, arrival)),
    };
  });
}

/** On an arrow into a recipe, for that reader. On one into a dataset, for all of its readers. */
export function inserting(
  graph: Graph,
  navigate: NavigateFunction,
  [link, ...others]: Link[],
): Action {
  const { item = "", recipe = "" } = link ?? {};
  const isOutput = graph.parents.get(item)?.id === recipe;
  const readers = isOutput ? graph.readersOf(item).map((each) => each.id) : [recipe];
  const where = isOutput ? `after ${graph.nameOf(item)}` : `before ${graph.nameOf(recipe)}`;
  return {
    label: others.length ? "Insert recipe" : `Insert recipe ${where}`,
    icon: Plus,
    disabled:
      (others.length > 0 && "Expand the zone first") ||
      (graph.items.get(item)?.kind !== "dataset" && "Only for datasets"),
    children: newRecipes(graph, navigate, [item], { before: readers.join(",") }),
  };
}
