import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";

export type Suggestion = Schemas["Suggestion"];

/** Follows a partitioning as it is typed. `stale` is whether the answer is about an earlier one. */
export function useTrial(draft: Schemas["PartitioningDraftRequest"] | null) {
  const { key, items, editable } = useGraph();
  const wanted = JSON.stringify(draft);
  const [asked] = useDebouncedValue(wanted, 250);
  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: ["partitioning", key, asked, items.get(draft?.item ?? "")?.schema],
    queryFn: ({ signal }) =>
      ok(
        api.POST("/api/v1/projects/{key}/partitioning-preview/", {
          params: { path: { key } },
          body: JSON.parse(asked),
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    enabled: editable && asked !== "null",
    gcTime: 0,
  });
  if (!draft || !editable) return { trial: undefined, error: null, stale: false };
  return { trial: data, error, stale: asked !== wanted || isPending || isPlaceholderData };
}
