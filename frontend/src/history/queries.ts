import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import { useGraph } from "../flow/queries";

const MOST = 25;

/** Up to `limit` changes, from that revision backward. */
export function useChanges(from: number, limit: number) {
  const { key, revision } = useGraph();
  const query = { offset: revision - from, limit: Math.min(limit, MOST) };
  const params = { path: { key }, query };
  return useQuery({
    queryKey: keys.derived(key, "changes", from, query),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/history/", { params })),
    enabled: limit > 0,
  }).data?.changes;
}

/** The last change to any of these nodes after a revision. Null stands for the project's settings. */
export function useLastChange(nodes: (string | null)[], since: number) {
  const { revision } = useGraph();
  return useChanges(revision, revision - since)?.find((change) =>
    change.nodes.some(({ id }) => nodes.includes(id)),
  );
}
