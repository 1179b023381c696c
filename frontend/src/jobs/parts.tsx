/** The small pieces that the drawer and the jobs pages share. */

import { Anchor, Button } from "@mantine/core";
import {
  Ban,
  CircleCheck,
  CircleStop,
  CircleX,
  Clock,
  LoaderCircle,
  Play,
  RotateCw,
  SkipForward,
  Square,
} from "lucide-react";
import { Link } from "react-router";
import type { Activity, Job, JobSummary } from "../api/types";
import { JobWarnings } from "../checks/JobWarnings";
import { FailureLink } from "../checks/standing";
import { useGraph } from "../flow/queries";
import { useLive } from "../live/store";
import { count, duration, formatNumber } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { RemedyOffer } from "../sources/remedies";
import { NoWorker } from "../status/NoWorker";
import { isActive, useJobAction, useNow } from "./queries";

export const STATES = {
  planned: { icon: Play, color: "var(--accent)", label: "Planned" },
  waiting: { icon: Clock, color: "var(--muted)", label: "Waiting" },
  queued: { icon: Clock, color: "var(--accent)", label: "Queued" },
  running: { icon: LoaderCircle, color: "var(--accent)", label: "Running" },
  done: { icon: CircleCheck, color: "var(--good)", label: "Done" },
  skipped: { icon: SkipForward, color: "var(--good)", label: "Skipped" },
  failed: { icon: CircleX, color: "var(--bad)", label: "Failed" },
  blocked: { icon: Ban, color: "var(--warn)", label: "Blocked" },
  aborted: { icon: CircleStop, color: "var(--muted)", label: "Aborted" },
};

export function StateIcon({ state, size = 16 }: { state: Activity["state"]; size?: number }) {
  const { icon: Icon, color, label } = STATES[state];
  const className = state === "running" ? "spin" : undefined;
  const style = { flex: "none", display: "block" };
  return <Icon {...{ size, color, className, style }} role="img" aria-label={label} />;
}

export function Elapsed({ from, to }: { from: string | null; to: string | null }) {
  const now = useNow(from !== null && to === null);
  return from && duration((to ? Date.parse(to) : now) - Date.parse(from));
}

export function JobFacts({ job }: { job: JobSummary | Job }) {
  const skipped =
    "activities" in job ? job.activities.filter((each) => each.state === "skipped").length : 0;
  const activities = count(job.total, "activity", "activities");
  return (
    <>
      Job {job.id} · {STATES[job.state].label} · {isActive(job) && `${formatNumber(job.ended)} of `}
      {activities}
      {skipped > 0 && `, ${formatNumber(skipped)} skipped`}
      {job.deferred && ", and more once the partitions are known"} ·{" "}
      <Elapsed from={job.created_at} to={job.finished_at} />
    </>
  );
}

export function JobButtons({ job, onRetried }: { job: Job; onRetried: (job: Job) => void }) {
  const abort = useJobAction(job.id, "abort");
  const retry = useJobAction(job.id, "retry", onRetried);
  if (!useGraph().editable || job.state === "done") return null;
  const [action, label, Icon] = isActive(job)
    ? [abort, "Abort", Square]
    : [retry, "Retry", RotateCw];
  return (
    <Button
      key={label}
      size="xs"
      fz="sm"
      variant="default"
      c={isActive(job) ? "red" : undefined}
      leftSection={<Icon size={13} />}
      loading={action.isPending}
      onClick={() => action.mutate()}
    >
      {label}
    </Button>
  );
}

/** A failure leads with its cause. */
export function JobOutcome({ job }: { job: Job }) {
  const failed = job.activities.filter((each) => each.state === "failed");
  const [first] = failed;
  const stalled = useLive((live) => live.noWorker.includes(job.id));
  return (
    <>
      {stalled && isActive(job) && <NoWorker what="job" />}
      {first && <Failure activity={first} others={failed.length - 1} />}
      {!first && job.message && (
        <Notice tone={job.state === "failed" ? "error" : "plain"}>
          {job.message.replace(/\.?$/, ".")}
        </Notice>
      )}
      <JobWarnings job={job} />
      {job.total === 0 && job.warnings.length === 0 && (
        <Notice tone="good">Everything was up to date already.</Notice>
      )}
      {job.warnings.length > 0 && (
        <Notice tone="warning" title={job.total === 0 && "Nothing was built"}>
          {job.warnings.join("\n")}
        </Notice>
      )}
    </>
  );
}

function Failure({ activity, others }: { activity: Activity; others: number }) {
  const graph = useGraph();
  const { outputs, partition, message, recipe_id: recipe } = activity;
  const subject = outputs.join(", ") + (partition === null ? "" : ` ${partition}`);
  const more = others ? `, nor could ${count(others, "other")}` : "";
  return (
    <Notice title={`${subject} could not be built${more}`}>
      {message}
      <RemedyOffer remedy={activity.remedy} next="Retry the job." />
      <FailureLink link={activity.data_checks.find((each) => each.level === "error")}>
        See what the data check found
      </FailureLink>
      {graph.recipes.has(recipe) && (
        <Anchor
          component={Link}
          to={paths.recipe(graph.key, recipe)}
          inherit
          underline="always"
          display="block"
          w="fit-content"
        >
          Open {graph.nameOf(recipe)}
        </Anchor>
      )}
    </Notice>
  );
}
