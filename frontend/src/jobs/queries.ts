import { keepPreviousData, queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, ok } from "../api/client";
import { keys, queryClient, refresh } from "../api/queryClient";
import type { Job, JobSummary } from "../api/types";
import { useGraph } from "../flow/queries";
import { caughtUp } from "../live/events";
import { notifyError } from "../shell/notify";

export const PAGE = 25;

export const isActive = ({ state }: JobSummary) => state === "queued" || state === "running";

export function useJobs(page = 1) {
  const { key } = useGraph();
  const params = { path: { key }, query: { offset: (page - 1) * PAGE, limit: PAGE } };
  return useQuery({
    queryKey: keys.jobs(key, page),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/jobs/", { params })),
    placeholderData: keepPreviousData,
  });
}

export function jobQuery(key: string, job: number) {
  const params = { path: { key, job } };
  return queryOptions({
    queryKey: keys.job(key, job),
    queryFn: async () =>
      caughtUp(await ok(api.GET("/api/v1/projects/{key}/jobs/{job}/", { params }))),
    // Events replace single activities, so comparing thousands of them would find nothing more.
    structuralSharing: false,
    // The drawer opens on the answer that started the job, and need not ask for it again.
    staleTime: 1000,
  });
}

/** Takes the job that a request answered with. */
export function remember(key: string, job: Job) {
  queryClient.setQueryData<Job>(keys.job(key, job.id), (known) =>
    known && known.sequence > job.sequence ? known : caughtUp(job),
  );
  refresh(keys.jobs(key));
}

export function useJobAction(job: number, action: "abort" | "retry", then?: (job: Job) => void) {
  const { key } = useGraph();
  const params = { path: { key, job } };
  return useMutation({
    mutationFn: () => ok(api.POST(`/api/v1/projects/{key}/jobs/{job}/${action}/`, { params })),
    onSuccess: (result) => {
      remember(key, result);
      then?.(result);
    },
    onError: notifyError,
  });
}

export function useLog(job: number, position: number) {
  const { key } = useGraph();
  const route = "/api/v1/projects/{key}/jobs/{job}/activities/{position}/log/";
  return useQuery({
    queryKey: keys.log(key, job, position),
    queryFn: async () =>
      (await ok(api.GET(route, { params: { path: { key, job, position } } }))).lines,
    gcTime: 0,
  }).data;
}

/** The time now, ticking for as long as something is under way. */
export function useNow(ticking: boolean, every = 100): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), every);
    return () => clearInterval(timer);
  }, [ticking, every]);
  return now;
}
