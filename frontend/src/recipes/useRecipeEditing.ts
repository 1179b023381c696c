/** A recipe's draft, and saving it: first the check, then the offer to update schemas. */
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { openDialog } from "../actions/Dialogs";
import { addRecipe } from "../actions/edits";
import type { Input, Recipe } from "../api/types";
import { type Edit, update } from "../flow/editing";
import { type Graph, newId } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { useDraft } from "../flow/useDraft";
import { accepting, type SchemaUpdate } from "../schema/SchemaOffer";
import { notify } from "../shell/notify";
import { paths } from "../shell/paths";
import { SAVED } from "../shell/UnsavedGuard";
import type { Table } from "./form";
import { recipeKind } from "./kinds";
import { checkDraft } from "./preview";

export type Start = Pick<Recipe, "type" | "inputs" | "settings"> & Partial<Recipe>;

export function tablesOf(graph: Graph, inputs: Input[]): Table[] {
  return inputs.map(({ item, alias }) => ({
    name: alias,
    columns: graph.items.get(item)?.schema ?? [],
  }));
}

export function useRecipeEditing(start: Start) {
  const graph = useGraph();
  const navigate = useNavigate();
  const { key } = graph;
  const { type } = start;
  // A recipe that another tab deletes stays open here, and can be saved as a new one.
  const stored = graph.recipes.get(start.id ?? "");
  const { inputs, settings } = stored ?? start;
  const editing = useDraft({ inputs, settings });
  const [typedName, setName] = useState<string | null>(null);
  const first = editing.draft.inputs[0];
  // A dataset whose recipe was deleted can get a new one, and so keep its readers.
  const adoptable = graph.datasets.filter((each) => !each.source && !graph.parents.has(each.id));
  const name =
    typedName ??
    adoptable.find((each) => start.outputs?.includes(each.id))?.name ??
    graph.freeName(first ? `${graph.nameOf(first.item)}_${recipeKind(type).suffix}` : "result");
  const adopted = adoptable.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  const draft = { id: stored?.id ?? null, type, output: adopted?.id, ...editing.draft };
  const [offer, setOffer] = useState<SchemaUpdate[] | null>(null);
  const [broken, setBroken] = useState<string | null>(null);
  const thenRun = useRef(false);

  async function store(accepted: SchemaUpdate[]) {
    setOffer(null);
    setBroken(null);
    const id = stored?.id ?? newId();
    const { summary, operations }: Edit = stored
      ? { summary: `Edit ${stored.name}`, operations: [update(id, editing.draft)] }
      : await addRecipe(graph, id, { type, ...editing.draft }, adopted ?? name.trim());
    const saved = await editing.save({
      summary,
      operations: [...operations, ...accepting(accepted)],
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
      const { problem, updates } = await checkDraft(key, draft, false);
      thenRun.current = run && !problem;
      if (problem?.code === "refused") throw new Error(`Nothing was saved. ${problem.message}`);
      if (problem) setBroken(problem.message);
      else if (updates.length) setOffer(updates);
      else await store([]);
    },
  });

  return {
    stored,
    draft,
    setDraft: (next: typeof editing.draft) => {
      check.reset();
      editing.setDraft(next);
    },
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
