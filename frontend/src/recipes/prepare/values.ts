import { useQuery } from "@tanstack/react-query";
import { keys } from "../../api/queryClient";
import { useGraph } from "../../flow/queries";
import { type RecipeDraft, valuesOf } from "../preview";

/** A column's real values, to offer. A form does without them until they come, or if they fail. */
export function useValues(before: RecipeDraft, column: string) {
  const { key } = useGraph();
  return useQuery({
    queryKey: keys.derived(key, "values", JSON.stringify(before), column),
    queryFn: () => valuesOf(key, before, column),
    enabled: column !== "",
    staleTime: Infinity,
    gcTime: 30_000,
  }).data;
}
