import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { JobSummary } from "../api/types";
import { useGraph } from "../flow/queries";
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
