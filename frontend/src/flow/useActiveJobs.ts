import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Job } from "../api/types";
import { isActive, jobQuery, useJobs } from "../jobs/queries";
import { useLive } from "../live/store";
import { useGraph } from "./queries";

/** A set, since a list would be compared with the last one, activity by activity. */
const combine = (results: UseQueryResult<Job>[]) =>
  new Set(results.flatMap(({ data: job }) => (job && isActive(job) ? [job] : [])));

/** The jobs that are under way, with their activities. */
export function useActiveJobs(): Job[] {
  const { key } = useGraph();
  const shown = useLive((live) => live.drawer);
  const active =
    useJobs()
      .data?.jobs.filter(isActive)
      .map((job) => job.id) ?? [];
  const jobs = [...new Set(shown === null ? active : [shown, ...active])];
  const found = useQueries({ queries: jobs.map((job) => jobQuery(key, job)), combine });
  return useMemo(() => [...found], [found]);
}
