import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ApiError, api, ok } from "../../api/client";
import { keys } from "../../api/queryClient";
import { useGraph } from "../../flow/queries";

/** What the server makes of a schedule. `mistake` is one in the text, and `error` any other. */
export function useNextRuns(typed: string) {
  const { key } = useGraph();
  const [cron] = useDebouncedValue(typed, 250);
  const options = { params: { path: { key } }, body: { cron } };
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "schedule", cron),
    queryFn: () => ok(api.POST("/api/v1/projects/{key}/schedule-preview/", options)),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const mistaken = error instanceof ApiError && error.field === "cron";
  return {
    times: data?.next_runs,
    words: data?.description,
    mistake: mistaken ? error.message : undefined,
    error: mistaken ? null : error,
  };
}
