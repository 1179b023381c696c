import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { RecipeFields } from "../actions/edits";
import { api, ok } from "../api/client";
import { parseExactly } from "../api/exact";
import { keys } from "../api/queryClient";
import { useGraph } from "../flow/queries";
import type { Partitioning } from "../settings/dimensions";

export type RecipeDraft = RecipeFields & {
  id: string | null;
  output?: string;
  partitioning: Partitioning | null;
  /** The target to try. By default the last that can be built. */
  partition?: string;
};

export function checkDraft(key: string, draft: RecipeDraft, rows: boolean, signal?: AbortSignal) {
  const options = { params: { path: { key } }, body: { ...draft, rows }, signal };
  return ok(api.POST("/api/v1/projects/{key}/recipe-preview/", options));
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
