/** What each event of a project's websocket does to what the page knows. */
import { keys, queryClient, refresh, refreshAtLeisure } from "../api/queryClient";
import type { Activity, Job, JobSummary, LogLine } from "../api/types";
import { latestGraph } from "../flow/queries";
import { refreshRuns } from "../scenarios/queries";
import type { RunSummary } from "../scenarios/types";
import { activityKey, pace, useLive } from "./store";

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
  | { type: "scenario"; sequence: number; run: RunSummary }
  | { type: "data"; sequence: number }
  | { type: "members"; sequence: number }
  | { type: "propagation"; sequence: number };

export interface ProgressEvent {
  type: "progress";
  job: number;
  position: number;
  percent: number;
  log_offset: number;
  log: LogLine[];
}

export interface Pulse {
  type: "pulse";
  sequence: number;
  workers_alive: boolean;
  no_worker: number[];
}

/** A busy job sends hundreds of events a second. They are drawn together, at most this often. */
const BATCH_MS = { starting: 15, busy: 120, panning: 1000 };
/** Longer than any answer with a job takes to arrive. */
const REMEMBER_MS = 120_000;

let recent: { at: number; event: JobEvent }[] = [];
const batches = new Map<string, JobEvent[]>();

/** A job that was fetched a moment ago, with the events that have arrived since. */
export function caughtUp(job: Job): Job {
  return withEvents(
    job,
    recent.map(({ event }) => event),
  );
}

function withEvents(job: Job, events: JobEvent[]): Job {
  const news = events.filter((event) => event.job.id === job.id && event.sequence > job.sequence);
  const last = news.at(-1);
  if (!last) return job;
  const activities = [...job.activities];
  for (const each of news.flatMap((event) => event.activities ?? [])) {
    // One that was planned later comes with the job, which is being fetched again.
    if (each.position < activities.length) activities[each.position] = each;
  }
  return { ...job, ...last.job, activities, sequence: last.sequence };
}

export function applyEvent(key: string, event: NumberedEvent) {
  if (event.type === "job") {
    recent.push({ at: Date.now(), event });
    const batch = batches.get(key);
    if (batch) batch.push(event);
    else applyBatch(key, [event]);
  } else if (event.type === "scenario") {
    refreshRuns(key, event.run);
  } else if (event.type === "members") {
    // The Flow comes with the user's role.
    refresh(keys.flow(key)).then(() => refresh(keys.members(key)));
  } else if (event.type === "propagation") {
    refresh(keys.derived(key, "propagation"));
  } else if (event.type === "data" || event.revision > latestGraph(key).revision) {
    // In this order, so that nothing is asked about a node that is gone.
    refresh(keys.flow(key)).then(() => refresh(keys.derived(key)));
  }
}

function applyBatch(key: string, events: JobEvent[]) {
  if (!events.length) {
    batches.delete(key);
    return;
  }
  const next: JobEvent[] = [];
  batches.set(key, next);
  const starting = events.every(({ job }) => !job.ended);
  const wait = BATCH_MS[pace.panning ? "panning" : starting ? "starting" : "busy"];
  setTimeout(() => applyBatch(key, next), wait);
  const oldest = Date.now() - REMEMBER_MS;
  recent = recent.filter(({ at }) => at > oldest);
  for (const id of new Set(events.map((event) => event.job.id))) {
    queryClient.setQueryData<Job>(keys.job(key, id), (job) => job && withEvents(job, events));
  }
  const percents = { ...useLive.getState().percents };
  for (const { job, activities } of events) {
    const fetchAgain = job.finished_at || !job.ended ? refresh : refreshAtLeisure;
    if (!activities) refresh(keys.job(key, job.id));
    for (const { position, state } of activities ?? []) {
      if (state !== "running") delete percents[activityKey(job.id, position)];
      const log = keys.log(key, job.id, position);
      if (queryClient.getQueryState(log)) refresh(log);
    }
    // A request that starts a job fetches the list when it is answered, and must not be held up.
    if (!queryClient.isMutating({ mutationKey: keys.jobs(key) })) fetchAgain(keys.jobs(key));
    const built = activities?.some((each) => each.finished_at) ?? (job.ended || job.finished_at);
    if (built) fetchAgain(keys.derived(key));
  }
  useLive.setState({ percents });
}

export function applyPulse(key: string, { workers_alive: alive, no_worker: noWorker }: Pulse) {
  const known = useLive.getState();
  if (known.workersAlive === alive && String(known.noWorker) === String(noWorker)) return;
  useLive.setState({ workersAlive: alive, noWorker });
  // Whether a scenario's run lacks a worker comes with the run.
  refresh([...keys.project(key), "run"]);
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
