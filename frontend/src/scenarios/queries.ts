import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { keys, queryClient, refresh } from "../api/queryClient";
import { useGraph } from "../flow/queries";
import { notifyError } from "../shell/notify";
import type { Run, RunSummary } from "./types";

export const PAGE = 20;

export const isActive = ({ state }: RunSummary) => state === "queued" || state === "running";

export function useOverview() {
  const { key } = useGraph();
  return useQuery({
    queryKey: keys.derived(key, "scenarios"),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/scenarios/", { params: { path: { key } } })),
    select: ({ scenarios }) => new Map(scenarios.map((each) => [each.id, each])),
    refetchOnWindowFocus: true,
  });
}

export function useRuns(scenario: string, page: number) {
  const { key, scenarios } = useGraph();
  const params = { path: { key, scenario }, query: { offset: (page - 1) * PAGE, limit: PAGE } };
  return useQuery({
    queryKey: keys.runs(key, scenario, page),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/scenarios/{scenario}/runs/", { params })),
    placeholderData: keepPreviousData,
    enabled: scenarios.has(scenario),
  });
}

export function useRun(run: number) {
  const { key } = useGraph();
  const params = { path: { key, run } };
  return useQuery({
    queryKey: keys.run(key, run),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/scenario-runs/{run}/", { params })),
  });
}

/** Takes the run that a request answered with, unless events have overtaken it. */
function remember(key: string, run: Run) {
  queryClient.setQueryData<Run>(keys.run(key, run.id), (known) =>
    known && known.sequence > run.sequence ? known : run,
  );
  refreshRuns(key, run);
}

export function refreshRuns(key: string, run: RunSummary) {
  refresh(keys.run(key, run.id));
  refresh(keys.runs(key, run.scenario_id));
  refresh(keys.derived(key, "scenarios"));
}

/** `asOf` is the moment that keywords count from. By default, now. */
export async function startRun(key: string, scenario: string, asOf?: string): Promise<Run> {
  const options = { params: { path: { key, scenario } }, body: { as_of: asOf } };
  const run = await ok(api.POST("/api/v1/projects/{key}/scenarios/{scenario}/runs/", options));
  remember(key, run);
  return run;
}

export function useStart(scenario: string, then?: (run: Run) => void, asOf?: string) {
  const { key } = useGraph();
  const { mutate, isPending } = useMutation({
    mutationFn: () => startRun(key, scenario, asOf),
    onError: notifyError,
  });
  // Given here, `then` is dropped if the user has gone elsewhere meanwhile.
  return { start: () => mutate(undefined, { onSuccess: then }), starting: isPending };
}

export function useAbort(run: number) {
  const { key } = useGraph();
  const params = { path: { key, run } };
  return useMutation({
    mutationFn: () => ok(api.POST("/api/v1/projects/{key}/scenario-runs/{run}/abort/", { params })),
    onSuccess: (result) => remember(key, result),
    onError: notifyError,
  });
}
