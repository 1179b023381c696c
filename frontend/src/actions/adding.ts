/** Actions that open the editor of a new recipe. */

import { Plus } from "lucide-react";
import type { NavigateFunction } from "react-router";
import { NO_PYTHON } from "../access/reasons";
import type { Link } from "../canvas/Arrow";
import type { Graph } from "../flow/graph";
import { RECIPE_KINDS, reads, recipeKind, writes } from "../recipes/kinds";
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
  const inputs = ids.filter((id) => items.has(id));
  const given = inputs.flatMap((id) => items.get(id)?.kind ?? []);
  const kinds = Object.entries(RECIPE_KINDS).filter(([type]) =>
    given.every((kind) => reads(type, kind)),
  );
  if (!kinds.length) return [{ label: "No recipe", disabled: "None reads a folder and a model" }];
  const hasModel = graph.ofKinds(["model"]).length > 0;
  return kinds.map(([type, { label, icon, hint, family, ...kind }]) => {
    const [least, most] = kind.inputs;
    return {
      ...{ label, icon, family },
      value: hint,
      disabled:
        (type === "python" && !graph.snapshot.writes_python && NO_PYTHON) ||
        (!!arrival.before &&
          !writes(type, "dataset") &&
          `It writes a ${recipeKind(type).writes?.[0]}`) ||
        (least > 0 && !datasets.length && "Add a dataset first") ||
        (reads(type, "model") && !hasModel && "Train a model first") ||
        (recipeKind(type).oneOfEach &&
          new Set(given).size < given.length &&
          "It takes one dataset and one model") ||
        (inputs.length > most && `It takes ${most === 1 ? "one input" : "at most two inputs"}`),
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
