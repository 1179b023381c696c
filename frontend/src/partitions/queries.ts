import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { api, ok } from "../api/client";
import { keys, queryClient } from "../api/queryClient";
import type { Item, Job, Schemas } from "../api/types";
import { latestGraph, useGraph } from "../flow/queries";
import { useActiveJobs } from "../flow/useActiveJobs";
import type { Partition, State } from "./states";

export type Listing = Omit<Schemas["Partitions"], "partitions"> & { partitions: Partition[] };

/** Has no data for an item that is not partitioned. */
export function usePartitions(item: Item | undefined) {
  const { key } = useGraph();
  const params = { path: { key, item: item?.id ?? "" } };
  return useQuery({
    // Ids of other dimensions must not be shown under these.
    queryKey: keys.derived(key, "partitions", item?.id, item?.partitioning?.dimensions),
    queryFn: async (): Promise<Listing> => {
      // An undo that removes the item asks for this again before its panel has closed.
      if (!latestGraph(key).items.has(params.path.item)) throw new Error("It was deleted.");
      const found = await ok(
        api.GET("/api/v1/projects/{key}/items/{item}/partitions/", { params }),
      );
      return {
        ...found,
        partitions: found.partitions
          .filter((each): each is Partition => !!each.id)
          // A model's files are not the user's concern.
          .map((each) => (item?.kind === "model" ? { ...each, files: null } : each)),
      };
    },
    enabled: !!item?.partitioning,
    // No event tells that a source's files changed while the user was in another window.
    refetchOnWindowFocus: true,
  });
}

/** The running jobs. The last to end stays until the item's listing has caught up with it. */
function useJobsAhead(item: Item): Job[] {
  const { key } = useGraph();
  const active = useActiveJobs();
  const [latest, setLatest] = useState(active);
  if (active.length && active !== latest) setLatest(active);
  const behind = !active.length && latest.length > 0;
  useEffect(() => {
    const queryKey = keys.derived(key, "partitions", item.id);
    if (behind) queryClient.invalidateQueries({ queryKey }).then(() => setLatest([]));
  }, [behind, key, item.id]);
  return latest;
}

/** By id: each partition's state, with what the running jobs are doing to it. */
export function useLiveStates(item: Item): Map<string, State> {
  // Read here, and not passed down, so that it is fresh in the very render that drops a job.
  const partitions = usePartitions(item).data?.partitions;
  const jobs = useJobsAhead(item);
  return useMemo(() => {
    const states = new Map<string, State>(partitions?.map((each) => [each.id, each.state]));
    for (const { output_ids, partition, state } of jobs.flatMap((job) => job.activities)) {
      if (!output_ids.includes(item.id)) continue;
      // An activity without a partition is a redispatch, which builds them all.
      for (const id of partition ? [partition] : states.keys()) {
        if (state === "running") states.set(id, state);
        else if (state === "waiting" || state === "queued") states.set(id, "queued");
        // The listing follows a moment later, and the cell would flash its old state meanwhile.
        else if (state === "done") states.set(id, "up_to_date");
      }
    }
    return states;
  }, [item.id, partitions, jobs]);
}
