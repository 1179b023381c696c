import { ActionIcon, Button, CloseButton, Group, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import type { Activity, Job } from "../api/types";
import { useGraph } from "../flow/queries";
import { showJob, useLive } from "../live/store";
import { StartedBy } from "../scenarios/StartedBy";
import { paths } from "../shell/paths";
import { ActivityList } from "./ActivityList";
import { JobButtons, JobFacts, JobOutcome, StateIcon } from "./parts";
import { isActive, jobQuery, useJobs } from "./queries";

/** Shows the job that is running, whoever started it, and stays until it is closed. */
export function JobDrawer({ folded = false }: { folded?: boolean }) {
  const { key } = useGraph();
  const newest = useJobs().data?.jobs.find(isActive)?.id;
  useEffect(() => {
    if (newest !== undefined) showJob(newest);
  }, [newest]);
  const shown = useLive((live) => live.drawer);
  const { data: job } = useQuery({ ...jobQuery(key, shown ?? 0), enabled: shown !== null });
  return job ? <Drawer key={job.id} {...{ job, folded }} /> : null;
}

/** `folded` is how it starts: on a page that needs the room, with just its outcome. */
function Drawer({ job, folded }: { job: Job; folded: boolean }) {
  const [open, setOpen] = useState(!folded);
  const { key } = useGraph();
  const [allLogs, setAllLogs] = useState(false);
  const first = (state: Activity["state"]) =>
    job.activities.findIndex((each) => each.state === state);
  const failed = first("failed");
  return (
    <section className="drawer" aria-label="Job">
      <Group px={22} h={50} gap="xs" wrap="nowrap" flex="none">
        <StateIcon state={job.state} size={18} />
        <Title order={2} fz={14.5} className="ellipsis">
          {job.title}
        </Title>
        <Text c="dimmed" size="sm" flex="none" maw="50%" mr="auto" truncate>
          <JobFacts job={job} />
          {job.scenario_run && (
            <>
              {" "}
              · by <StartedBy job={job} />
            </>
          )}
        </Text>
        <Group gap="xs" wrap="nowrap" flex="none">
          <Button
            size="xs"
            fz="sm"
            variant={allLogs ? "light" : "default"}
            aria-pressed={allLogs}
            onClick={() => {
              setAllLogs(!allLogs);
              setOpen(true);
            }}
          >
            Log
          </Button>
          <Button size="xs" fz="sm" variant="default" component={Link} to={paths.job(key, job.id)}>
            Timeline
          </Button>
          <JobButtons job={job} onRetried={({ id }) => showJob(id)} />
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label="Show the activities"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            {open ? <ChevronDown size={18} /> : <ChevronUp size={18} />}
          </ActionIcon>
          <CloseButton aria-label="Close the job" onClick={() => showJob(null)} />
        </Group>
      </Group>
      <Stack gap="xs" px={16} style={{ overflow: "auto" }}>
        <JobOutcome job={job} />
        {open && (
          <ActivityList
            job={job}
            allLogs={allLogs}
            follows={failed < 0 ? first("running") : failed}
          />
        )}
      </Stack>
    </section>
  );
}
