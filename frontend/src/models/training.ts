/** What the Flow tells of a model, whether or not it is trained. */
import { openDialog } from "../actions/Dialogs";
import type { Column, Item, Schemas, Status } from "../api/types";
import type { Graph } from "../flow/graph";
import type { Task, Treatment } from "./words";

export type TrainSettings = Schemas["TrainSettings"];

export function training(model: Item, status?: Status, partitions?: string) {
  // The usual mode would find nothing to do for a model that is up to date.
  const mode = status?.state === "up_to_date" ? "only" : "upstream";
  return {
    label: status?.version ? "Retrain…" : "Train…",
    run: () => openDialog({ kind: "build", request: { targets: [model.id], mode, partitions } }),
  };
}

const isNumber = ({ type }: Column) => /^(integer|float|decimal)/.test(type);

/** Those that its type allows. The first is the default. */
export function treatmentsFor(column: Column): Treatment[] {
  if (/^(list|array|map|struct|binary)/.test(column.type)) return [];
  if (/^(date|timestamp)/.test(column.type)) return ["date", "category"];
  return isNumber(column) || column.type === "time"
    ? ["number", "category"]
    : ["category", "number"];
}

export const usualTask = (target: Column): Task =>
  isNumber(target) ? "regression" : "classification";

/** What its train recipe has it predict. */
export function aimOf(graph: Graph, model: string): { target: string; task: Task } | undefined {
  const recipe = graph.parents.get(model);
  if (recipe?.type !== "train") return undefined;
  const { target, task } = recipe.settings as TrainSettings;
  const columns = graph.items.get(recipe.inputs[0]?.item ?? "")?.schema;
  const column = columns?.find((each) => each.name === target);
  return column && { target, task: task ?? usualTask(column) };
}
