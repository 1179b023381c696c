/** A recipe's draft, and saving it: first the check, then the offer to update schemas. */
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { openDialog } from "../actions/Dialogs";
import { addRecipe } from "../actions/edits";
import type { Input, Recipe } from "../api/types";
import { type Edit, update } from "../flow/editing";
import { type Graph, newId } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { useDraft } from "../flow/useDraft";
import { accepting, type SchemaUpdate } from "../schema/SchemaOffer";
import {
  alike,
  dimensionsError,
  newDimension,
  type Partitioning,
  partitioningBy,
} from "../settings/dimensions";
import { dataNote, dimensionsIn, repartitioning } from "../settings/repartitioning";
import { same } from "../shell/lists";
import { notify } from "../shell/notify";
import { paths } from "../shell/paths";
import { SAVED } from "../shell/UnsavedGuard";
import { fitting, unfinishedDependency } from "./dependencies";
import type { Table } from "./form";
import { recipeKind } from "./kinds";
import { checkDraft } from "./preview";

export type Start = Pick<Recipe, "type" | "inputs" | "settings"> & Partial<Recipe>;

interface Fields extends Pick<Recipe, "inputs" | "settings" | "dependencies"> {
  /** The outputs'. Until it is set, an output keeps its own, and a new one follows the inputs. */
  partitioning?: Partitioning | null;
}

function inherited(graph: Graph, inputs: Input[]): Partitioning | null {
  const first = inputs.map((each) => dimensionsIn(graph, each.item)).find((each) => each.length);
  return first ? alike(first) : null;
}

export type RecipeEditing = ReturnType<typeof useRecipeEditing>;

export function tablesOf(graph: Graph, inputs: Input[]): Table[] {
  return inputs.map(({ item, alias }) => ({
    name: alias,
    columns: graph.items.get(item)?.schema ?? [],
    partitioned: dimensionsIn(graph, item).length > 0,
  }));
}

export function useRecipeEditing(start: Start) {
  const graph = useGraph();
  const navigate = useNavigate();
  const { key } = graph;
  const { type } = start;
  // A recipe that another tab deletes stays open here, and can be saved as a new one.
  const stored = graph.recipes.get(start.id ?? "");
  const { inputs, settings, dependencies = {} } = stored ?? start;
  const editing = useDraft<Fields>({ inputs, settings, dependencies });
  const [typedName, setName] = useState<string | null>(null);
  const first = editing.draft.inputs[0];
  // A dataset whose recipe was deleted can get a new one, and so keep its readers.
  const adoptable = graph.datasets.filter((each) => !each.source && !graph.parents.has(each.id));
  const name =
    typedName ??
    adoptable.find((each) => start.outputs?.includes(each.id))?.name ??
    graph.freeName(first ? `${graph.nameOf(first.item)}_${recipeKind(type).suffix}` : "result");
  const adopted = adoptable.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  const output = adopted && !stored ? adopted : graph.items.get(stored?.outputs[0] ?? "");
  const usual = (inputs: Input[]) => (output ? output.partitioning : inherited(graph, inputs));
  const partitioningOf = (fields: Fields) =>
    fields.partitioning === undefined ? usual(fields.inputs) : fields.partitioning;
  const { partitioning: chosen, ...fields } = editing.draft;
  const partitioning = partitioningOf(editing.draft);
  const draft = { id: stored?.id ?? null, type, output: adopted?.id, ...fields, partitioning };
  const status = useStatuses()?.[output?.id ?? ""];
  const relaid = output && chosen !== undefined && repartitioning(graph, output, chosen, false);
  const [offer, setOffer] = useState<SchemaUpdate[] | null>(null);
  const [broken, setBroken] = useState<string | null>(null);
  const thenRun = useRef(false);

  async function store(accepted: SchemaUpdate[]) {
    setOffer(null);
    setBroken(null);
    const id = stored?.id ?? newId();
    const { summary, operations }: Edit = stored
      ? { summary: `Edit ${stored.name}`, operations: [update(id, fields)] }
      : await addRecipe(graph, id, { type, ...fields }, adopted ?? name.trim(), partitioning);
    const saved = await editing.save({
      summary,
      operations: [
        ...operations,
        ...(relaid ? [update(output.id, { partitioning }), ...relaid.operations] : []),
        ...accepting(accepted),
      ],
    });
    if (!saved) return;
    const outputs = saved.recipes.get(id)?.outputs ?? [];
    if (!stored) await navigate(paths.flow(key, outputs[0]), { replace: true, state: SAVED });
    if (thenRun.current)
      openDialog({ kind: "build", request: { targets: [id] }, thenShowFlow: !!stored });
    else if (stored) notify("Saved");
  }

  const check = useMutation({
    mutationFn: async (run: boolean) => {
      const { problem: found, updates } = await checkDraft(key, draft, false);
      // That there is no partition to try yet is no fault of the recipe.
      const problem = found?.field === "partition" ? null : found;
      thenRun.current = run && !problem;
      if (problem?.code === "refused") throw new Error(`Nothing was saved. ${problem.message}`);
      if (problem) setBroken(problem.message);
      else if (updates.length) setOffer(updates);
      else await store([]);
    },
  });

  function change(changes: Partial<Fields>) {
    const next = { ...editing.draft, ...changes };
    if (!!next.settings.redispatch !== !!fields.settings.redispatch) {
      const columns = tablesOf(graph, next.inputs)[0]?.columns ?? [];
      next.partitioning = next.settings.redispatch
        ? (partitioning ?? output?.partitioning ?? partitioningBy([newDimension([], columns)]))
        : inherited(graph, next.inputs);
    }
    if (same(next.partitioning, usual(next.inputs))) next.partitioning = undefined;
    next.dependencies = fitting(
      next.dependencies,
      next.inputs,
      (item) => dimensionsIn(graph, item),
      partitioningOf(next)?.dimensions ?? [],
    );
    check.reset();
    editing.setDraft(next);
  }

  return {
    stored,
    draft,
    change,
    /** What is yet to be filled in before the server can be asked. */
    lacking:
      dimensionsError(partitioning?.dimensions ?? [], !!fields.settings.redispatch) ??
      unfinishedDependency(fields.dependencies),
    /** What saving does to the output's data and to its readers. */
    notes: relaid ? [dataNote(graph, output, partitioning, status) ?? [], relaid.notes].flat() : [],
    concernsPartitions:
      !!partitioning ||
      chosen !== undefined ||
      !!inherited(graph, fields.inputs) ||
      Object.keys(fields.dependencies).length > 0,
    name,
    setName,
    adoptable,
    dirty: editing.dirty || (!stored && typedName !== null),
    discard: editing.discard,
    submit: check.mutate,
    busy: check.isPending || editing.busy,
    error: check.error ?? editing.error,
    unfinished: broken && {
      message: broken,
      onSave: () => store([]),
      onClose: () => setBroken(null),
    },
    offer: offer && { updates: offer, onSave: store, onClose: () => setOffer(null) },
  };
}
