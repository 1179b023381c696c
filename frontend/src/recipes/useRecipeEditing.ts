/** A recipe's draft, and saving it: first the check, then the offer to update schemas. */
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { type Arrival, arriving } from "../actions/arriving";
import { openDialog } from "../actions/Dialogs";
import { addRecipe, editRecipe } from "../actions/recipeEdits";
import type { Input, Recipe } from "../api/types";
import { update } from "../flow/editing";
import { type Graph, newId } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { useDraft } from "../flow/useDraft";
import { leftOpen, usePropagationOffer } from "../schema/propagation/entry";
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
import { editorFor } from "./editors";
import type { Role, Table } from "./form";
import { recipeKind, writes } from "./kinds";
import { type OutputDraft, resolved } from "./outputs";
import { checkDraft } from "./preview";

export type Start = Pick<Recipe, "type" | "inputs" | "settings"> & Partial<Recipe>;

interface Fields extends Pick<Recipe, "inputs" | "settings" | "dependencies" | "engine"> {
  outputs: OutputDraft[];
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
    isFolder: graph.items.get(item)?.kind === "folder",
    partitioned: dimensionsIn(graph, item).length > 0,
  }));
}

/** `arrival` tells where on the canvas a new recipe was begun. */
export function useRecipeEditing(start: Start, arrival: Arrival) {
  const graph = useGraph();
  const navigate = useNavigate();
  const { key } = graph;
  const { type } = start;
  // A recipe that another tab deletes stays open here, and can be saved as a new one.
  const stored = graph.recipes.get(start.id ?? "");
  const { inputs, settings, dependencies = {}, engine = null } = stored ?? start;
  const editor = editorFor(type);
  const own = (stored ?? start).outputs ?? [{}];
  const editing = useDraft<Fields>(
    { inputs, settings, dependencies, engine, outputs: own },
    start.id ? [start.id] : [],
  );
  function rolesOf({ settings, inputs, outputs }: Fields): Role[] {
    if (typeof editor.outputs === "function")
      return editor.outputs(settings, tablesOf(graph, inputs));
    return outputs.map((_, index) => editor.roles?.[index] ?? { suffix: recipeKind(type).suffix });
  }
  const outputsOf = (fields: Fields) =>
    resolved(graph, type, stored?.id, fields.outputs, rolesOf(fields), fields.inputs);
  const outputs = outputsOf(editing.draft);
  const existing = outputs.flatMap((each) => each.item ?? []);
  const [output] = existing;
  // A new model learns from all partitions, until one for each is asked for.
  const usual = (inputs: Input[]) =>
    output ? output.partitioning : writes(type, "model") ? null : inherited(graph, inputs);
  const partitioningOf = (fields: Fields) =>
    fields.partitioning === undefined ? usual(fields.inputs) : fields.partitioning;
  const { partitioning: chosen, outputs: drafts, ...fields } = editing.draft;
  const partitioning = partitioningOf(editing.draft);
  const ids = outputs.map((each) => (each.error ? null : (each.item?.id ?? null)));
  const output_kinds = outputs.map((each) => each.kind);
  const draft = {
    id: stored?.id ?? null,
    type,
    outputs: ids,
    output_kinds,
    ...fields,
    partitioning,
  };
  const statuses = useStatuses();
  const relaid = (chosen === undefined ? [] : existing).map((item) => ({
    item,
    ...repartitioning(graph, item, partitioning, false),
  }));
  const [offer, setOffer] = useState<SchemaUpdate[] | null>(null);
  const [broken, setBroken] = useState<string | null>(null);
  const offerPropagation = usePropagationOffer();
  const thenRun = useRef(false);

  async function store(accepted: SchemaUpdate[]) {
    setOffer(null);
    setBroken(null);
    const id = stored?.id ?? newId();
    const wanted = outputs.map(({ item, kind, name }) => item ?? { kind, name: name.trim() });
    const { summary, operations } = stored
      ? await editRecipe(graph, stored, fields, wanted, partitioning)
      : await arriving(
          graph,
          await addRecipe(graph, id, { type, ...fields }, wanted, partitioning),
          arrival,
        );
    const saved = await editing.save({
      summary,
      operations: [
        ...operations,
        ...relaid.flatMap((each) => [update(each.item.id, { partitioning }), ...each.operations]),
        ...accepting(accepted),
      ],
    });
    if (!saved) return;
    const first = saved.recipes.get(id)?.outputs[0];
    if (!stored) await navigate(paths.flow(key, first), { replace: true, state: SAVED });
    const offered = !!stored && !!offer && !leftOpen(key) && offerPropagation(id);
    if (thenRun.current)
      openDialog({ kind: "build", request: { targets: [id] }, thenShowFlow: !!stored });
    else if (stored && !offered) notify("Saved");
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

  /** `origins` has each output's former position, where the settings have moved them. */
  function change(changes: Partial<Fields>, origins?: number[]) {
    const next = { ...editing.draft, ...changes };
    const [before, after] = [rolesOf(editing.draft), rolesOf(next)];
    // Roles that go with an input leave a gap, which must not shift the others' datasets.
    if (changes.inputs && before.length !== after.length)
      origins ??= after.map(({ label }) => before.findIndex((each) => each.label === label));
    next.outputs = after.map((_, at) => next.outputs[origins?.[at] ?? at] ?? {});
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
    notes: relaid.flatMap(({ item, notes }) =>
      [dataNote(graph, item, partitioning, statuses?.[item.id]) ?? [], notes].flat(),
    ),
    concernsPartitions:
      !!partitioning ||
      chosen !== undefined ||
      !!inherited(graph, fields.inputs) ||
      Object.keys(fields.dependencies).length > 0,
    outputs,
    outputDrafts: outputs.map((_, index) => drafts[index] ?? {}),
    dirty: editing.dirty,
    // The page has its own notice for a recipe that was deleted.
    standing: { ...editing.standing, overtaken: !!stored && editing.standing.overtaken },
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
