import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { RecipeFields } from "../actions/recipeEdits";
import { api, ok } from "../api/client";
import { parseExactly } from "../api/exact";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import type { Partitioning } from "../settings/dimensions";

export type RecipeDraft = RecipeFields & {
  id: string | null;
  /** Null for a dataset that is yet to be made. */
  outputs: (string | null)[];
  output_kinds?: Item["kind"][];
  /** The position of the output to preview. */
  shown?: number;
  partitioning: Partitioning | null;
  /** The target to try. By default the last that can be built. */
  partition?: string;
};

export function checkDraft(key: string, draft: RecipeDraft, rows: boolean, signal?: AbortSignal) {
  const options = { params: { path: { key } }, body: { ...draft, rows }, signal };
  return ok(api.POST("/api/v1/projects/{key}/recipe-preview/", options));
}

/** The values of one of the first output's columns, from all of the input. */
export async function valuesOf(key: string, draft: RecipeDraft, column: string) {
  const options = { params: { path: { key } }, body: { ...draft, shown: 0, values_of: column } };
  const answer = await ok(api.POST("/api/v1/projects/{key}/recipe-preview/", options));
  if (answer.problem) throw new Error(answer.problem.message);
  return { values: answer.values, total: answer.values_total ?? 0 };
}

/** A draft that gives just the rows that this one reads of its first input. */
export function inputOf(draft: RecipeDraft): RecipeDraft {
  const inputs = draft.inputs.slice(0, 1);
  const read = Object.entries(draft.dependencies ?? {}).filter(([id]) => id === inputs[0]?.item);
  const dependencies = Object.fromEntries(read);
  return {
    ...draft,
    id: null,
    type: "sync",
    engine: "duckdb",
    inputs,
    outputs: [null],
    output_kinds: [],
    settings: {},
    dependencies,
  };
}

/** Follows the draft as it is typed. `stale` is whether the answer is about an earlier one. */
export function usePreview(draft: RecipeDraft, enabled: boolean) {
  const { key } = useGraph();
  const wanted = enabled ? JSON.stringify(draft) : "";
  const [asked] = useDebouncedValue(wanted, 250);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: keys.derived(key, "preview", asked),
    queryFn: ({ signal }) => checkDraft(key, parseExactly(asked), true, signal),
    placeholderData: keepPreviousData,
    enabled: asked !== "",
    gcTime: 0,
  });
  return {
    preview: enabled ? data : undefined,
    error,
    stale: enabled && (asked !== wanted || isPlaceholderData),
  };
}
