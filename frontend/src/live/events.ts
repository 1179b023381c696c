/** What each event of a project's websocket does to what the page knows. */
import { keys, queryClient, refresh } from "../api/queryClient";
import type { Activity, Job, JobSummary, LogLine } from "../api/types";
import { latestGraph } from "../flow/queries";
import { activityKey, useLive } from "./store";

interface JobEvent {
  type: "job";
  sequence: number;
  job: JobSummary;
  /** Those that changed, or null for too many to list. */
  activities: Activity[] | null;
}

export type NumberedEvent =
  | JobEvent
  | { type: "flow"; sequence: number; revision: number }
  | { type: "data"; sequence: number };

export interface ProgressEvent {
  type: "progress";
  job: number;
  position: number;
  percent: number;
  log_offset: number;
  log: LogLine[];
}

const recent: JobEvent[] = [];

/** A job that was fetched a moment ago, with the events that have arrived since. */
export function caughtUp(job: Job): Job {
  return recent.filter((event) => event.job.id === job.id).reduce(withEvent, job);
}

function withEvent(job: Job, event: JobEvent): Job {
  if (event.sequence <= job.sequence) return job;
  const activities = [...job.activities];
  for (const each of event.activities ?? []) activities[each.position] = each;
  return { ...job, ...event.job, activities, sequence: event.sequence };
}

export function applyEvent(key: string, event: NumberedEvent) {
  if (event.type === "job") {
    applyJobEvent(key, event);
  } else if (event.type === "data" || event.revision > latestGraph(key).revision) {
    refresh(keys.flow(key));
    refresh(keys.derived(key));
  }
}

function applyJobEvent(key: string, event: JobEvent) {
  const { id } = event.job;
  if (recent.push(event) > 1000) recent.shift();
  queryClient.setQueryData<Job>(keys.job(key, id), (job) => job && withEvent(job, event));
  if (!event.activities) refresh(keys.job(key, id));
  const percents = { ...useLive.getState().percents };
  for (const { position } of event.activities ?? []) {
    delete percents[activityKey(id, position)];
    if (queryClient.getQueryState(keys.log(key, id, position)))
      refresh(keys.log(key, id, position));
  }
  useLive.setState({ percents });
  refresh(keys.jobs(key));
  if (event.activities?.some((each) => each.finished_at) ?? true) refresh(keys.derived(key));
}

export function applyProgress(key: string, event: ProgressEvent) {
  const { job, position, percent, log, log_offset: offset } = event;
  useLive.setState(({ percents }) => ({
    percents: { ...percents, [activityKey(job, position)]: percent },
  }));
  const logKey = keys.log(key, job, position);
  if (!log.length || !queryClient.getQueryState(logKey)) return;
  const known = queryClient.getQueryData<LogLine[]>(logKey);
  if (!known || known.length < offset) refresh(logKey);
  else queryClient.setQueryData(logKey, [...known, ...log.slice(known.length - offset)]);
}
