import { useEffect } from "react";
import type { Job } from "../api/types";
import { useStatuses } from "../flow/queries";
import { useActiveJobs } from "../flow/useActiveJobs";
import { activityKey } from "../live/store";
import { useCanvas, type Work } from "./store";

function workOf(jobs: Job[]): Record<string, Work> {
  const work: Record<string, Work> = {};
  const tallies: Record<string, Work["tally"]> = {};
  for (const job of jobs) {
    for (const { state, position, recipe_id, output_ids } of job.activities) {
      tallies[recipe_id] ??= { ended: 0, total: 0 };
      const tally = tallies[recipe_id];
      tally.total++;
      if (state !== "waiting" && state !== "queued" && state !== "running") {
        tally.ended++;
        continue;
      }
      for (const id of [recipe_id, ...output_ids]) {
        if (!work[id] || (state === "running" && work[id].state !== "running"))
          work[id] = { state, activity: activityKey(job.id, position), tally };
      }
    }
  }
  // Between two of its partitions, a recipe is still under way.
  for (const each of Object.values(work)) if (each.tally.ended) each.state = "running";
  return work;
}

/** Feeds the nodes their states, and what the running jobs are doing to them. */
export function LiveCanvas() {
  const statuses = useStatuses();
  const jobs = useActiveJobs();
  useEffect(() => useCanvas.setState({ statuses: statuses ?? {} }), [statuses]);
  useEffect(() => useCanvas.setState({ work: workOf(jobs) }), [jobs]);
  return null;
}
