import { QueryClient, type QueryKey } from "@tanstack/react-query";
import { ApiError } from "./client";

/** News that came just before the database went away does not come again. */
const retry = (_: number, error: Error) =>
  error instanceof ApiError && error.code === "database_unavailable";

// Nothing polls: the websocket says what to fetch again. The server is often this very computer,
// so requests go out even when the browser believes that it is offline.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry, retryDelay: 2000, refetchOnWindowFocus: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

const PAUSE_MS = 120;
const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const again = new Map<string, boolean>();
const leisurely = new Map<string, boolean>();

/** Fetch again. Calls in quick succession share one request, which starts after the last. */
export async function refresh(queryKey: QueryKey) {
  const id = JSON.stringify(queryKey);
  // This also answers the news that was waiting its turn.
  if (leisurely.has(id)) leisurely.set(id, false);
  const underWay = again.has(id);
  again.set(id, true);
  if (underWay) return;
  while (again.get(id)) {
    // An answer that is already on its way may be older than the news.
    if (queryClient.isFetching({ queryKey })) {
      await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
    }
    again.set(id, false);
    await queryClient.invalidateQueries({ queryKey });
    await pause(PAUSE_MS);
  }
  again.delete(id);
}

/** For news that keeps coming: slow answers are asked for less often, to leave the server time. */
export async function refreshAtLeisure(queryKey: QueryKey) {
  const id = JSON.stringify(queryKey);
  const underWay = leisurely.has(id);
  leisurely.set(id, true);
  if (underWay) return;
  while (leisurely.get(id)) {
    const start = performance.now();
    await refresh(queryKey);
    await pause(PAUSE_MS + 4 * Math.max(0, performance.now() - start - PAUSE_MS));
  }
  leisurely.delete(id);
}

/** Every key of a project starts with its own, so that one call refreshes them all. */
export const keys = {
  project: (key: string) => ["project", key],
  flow: (key: string) => ["project", key, "flow"],
  members: (key: string) => ["project", key, "members"],
  /** All that follows from the Flow and its data. */
  derived: (key: string, ...rest: unknown[]) => ["project", key, "derived", ...rest],
  jobs: (key: string, ...page: number[]) => ["project", key, "jobs", ...page],
  job: (key: string, job: number) => ["project", key, "job", job],
  runs: (key: string, scenario: string, ...page: number[]) => [
    "project",
    key,
    "runs",
    scenario,
    ...page,
  ],
  run: (key: string, run: number) => ["project", key, "run", run],
  log: (key: string, job: number, position: number) => ["project", key, "log", job, position],
};
