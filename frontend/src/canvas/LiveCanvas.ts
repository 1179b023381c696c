import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Job } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { isActive, jobQuery, useJobs } from "../jobs/queries";
import { activityKey, useLive } from "../live/store";
import { useCanvas, type Work } from "./store";

function workOf(results: UseQueryResult<Job>[]): Record<string, Work> {
  const work: Record<string, Work> = {};
  for (const { data: job } of results) {
    for (const { state, position, recipe_id, output_ids } of job?.activities ?? []) {
      if (!job || (state !== "waiting" && state !== "queued" && state !== "running")) continue;
      for (const id of [recipe_id, ...output_ids]) {
        if (work[id]?.state !== "running")
          work[id] = { state, activity: activityKey(job.id, position) };
      }
    }
  }
  return work;
}

/** Feeds the nodes their states, and what the running jobs are doing to them. */
export function LiveCanvas() {
  const { key } = useGraph();
  const statuses = useStatuses();
  const shown = useLive((live) => live.drawer);
  const active =
    useJobs()
      .data?.jobs.filter(isActive)
      .map((job) => job.id) ?? [];
  const jobs = [...new Set(shown === null ? active : [shown, ...active])];
  const work = useQueries({ queries: jobs.map((job) => jobQuery(key, job)), combine: workOf });
  useEffect(() => useCanvas.setState({ statuses: statuses ?? {} }), [statuses]);
  useEffect(() => useCanvas.setState({ work }), [work]);
  return null;
}
