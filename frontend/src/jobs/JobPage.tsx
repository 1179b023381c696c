import { Anchor, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { Link, useNavigate, useParams } from "react-router";
import type { Activity, Job } from "../api/types";
import { MODES } from "../build/modes";
import { useGraph } from "../flow/queries";
import { StartedBy } from "../scenarios/StartedBy";
import { when } from "../shell/format";
import { NoSuchPage, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { TitleBar } from "../shell/TitleBar";
import { ActivityList } from "./ActivityList";
import { JobButtons, JobFacts, JobOutcome, STATES, StateIcon } from "./parts";
import { jobQuery, useNow } from "./queries";
import { useActivityFilter } from "./useActivityFilter";

export function JobPage() {
  const { key } = useGraph();
  const { data: job, error } = useQuery(jobQuery(key, Number(useParams().job) || 0));
  if (!job) return error ? <NoSuchPage text={error.message} /> : <Waiting />;
  return <Timeline key={job.id} job={job} />;
}

function Timeline({ job }: { job: Job }) {
  const { key } = useGraph();
  const navigate = useNavigate();
  const { shown, controls } = useActivityFilter(job);
  const { created_at: from, finished_at: to } = job;
  const bar = useCallback((activity: Activity) => <Span {...{ from, to, activity }} />, [from, to]);
  return (
    <>
      <TitleBar
        back={{ to: paths.jobs(key), label: "All jobs" }}
        icon={<StateIcon state={job.state} size={24} />}
        title={job.title}
        subtitle={<JobFacts job={job} />}
      >
        <JobButtons job={job} onRetried={({ id }) => navigate(paths.job(key, id))} />
      </TitleBar>
      <Stack className="page" px="lg" py="md" gap="sm">
        <Text c="dimmed" size="sm">
          {MODES[job.request.mode]}
          {job.request.stop_at_zone && ", within the zone"}. Started {when(job.created_at)} by{" "}
          <StartedBy job={job} />
          {job.retry_of !== null && (
            <>
              , as a retry of{" "}
              <Anchor component={Link} to={paths.job(key, job.retry_of)} inherit underline="always">
                job {job.retry_of}
              </Anchor>
            </>
          )}
          . {job.total > 0 && "The bars show when each activity ran. Click one for its log."}
        </Text>
        <JobOutcome job={job} />
        {controls}
        {shown.length === 0 && job.total > 0 && <Text c="dimmed">No activity matches.</Text>}
        {shown.length > 0 && (
          <Paper withBorder radius="lg" px="xs" className="timeline">
            <ActivityList {...{ job, shown, bar }} />
          </Paper>
        )}
      </Stack>
    </>
  );
}

function Span({ from, to, activity }: { from: string; to: string | null; activity: Activity }) {
  const now = useNow(
    to === null && activity.started_at !== null,
    activity.finished_at ? 1000 : 100,
  );
  const time = (iso: string | null) => (iso ? Date.parse(iso) : now);
  const share = (iso: string | null) =>
    (100 * (time(iso) - time(from))) / Math.max(1, time(to) - time(from));
  const left = Math.min(99, share(activity.started_at));
  const width = Math.min(100, share(activity.finished_at)) - left;
  const style = { left: `${left}%`, width: `${width}%`, background: STATES[activity.state].color };
  return <span className="track">{activity.started_at && <span style={style} />}</span>;
}
