import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import type { Job } from "../api/types";
import { isActive, jobQuery, useJobs } from "../jobs/queries";
import { useLive } from "../live/store";
import { useGraph } from "./queries";

const combine = (results: UseQueryResult<Job>[]) =>
  results.flatMap(({ data: job }) => (job && isActive(job) ? [job] : []));

/** The jobs that are under way, with their activities. */
export function useActiveJobs(): Job[] {
  const { key } = useGraph();
  const shown = useLive((live) => live.drawer);
  const active =
    useJobs()
      .data?.jobs.filter(isActive)
      .map((job) => job.id) ?? [];
  const jobs = [...new Set(shown === null ? active : [shown, ...active])];
  return useQueries({ queries: jobs.map((job) => jobQuery(key, job)), combine });
}
