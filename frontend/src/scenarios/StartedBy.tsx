import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { JobSummary, Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { useJobs } from "../jobs/queries";
import { who } from "../shell/format";
import { paths } from "../shell/paths";

/** Who started a job. For a scenario, a link to its run. */
export function StartedBy({ job: { author, scenario_run: run } }: { job: JobSummary }) {
  const { key, scenarios } = useGraph();
  if (!run) return who(author);
  return (
    <Anchor
      component={Link}
      to={paths.run(key, run.scenario_id, run.id)}
      inherit
      underline="always"
    >
      scenario {scenarios.get(run.scenario_id)?.name ?? run.scenario}
    </Anchor>
  );
}

type Made = Pick<Schemas["VersionInfo"], "author" | "job">;

/** Who made a version. It knows only the number of its job, so a scenario is named if that is recent. */
export function BuiltBy({ version: { author, job } }: { version: Made }) {
  const recent = useJobs().data?.jobs.find((each) => each.id === job);
  if (recent) return <StartedBy job={recent} />;
  return job === null || author ? who(author) : "a scenario or command";
}
