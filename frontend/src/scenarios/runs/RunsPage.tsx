import { Button, Pagination } from "@mantine/core";
import { History } from "lucide-react";
import { Link, useNavigate, useParams, useSearchParams } from "react-router";
import { ForEditors } from "../../access/readOnly";
import { useGraph } from "../../flow/queries";
import { Elapsed, StateIcon } from "../../jobs/parts";
import { count, when } from "../../shell/format";
import { ErrorNotice } from "../../shell/Notice";
import { Placeholder, Waiting } from "../../shell/Placeholder";
import { paths } from "../../shell/paths";
import { NoSuchScenario, RunButton, ScenarioBar } from "../parts";
import { PAGE, useRuns, useStart } from "../queries";
import type { Scenario } from "../types";
import { RunView } from "./RunView";
import { asOf, progressOf, startedBy } from "./words";

export function RunsPage() {
  const { id = "", run } = useParams();
  const scenario = useGraph().scenarios.get(id);
  const number = run === undefined ? undefined : Math.max(0, Number.parseInt(run, 10) || 0);
  if (scenario) return <Runs key={id} {...{ scenario, number }} />;
  // A job still links to the run of a scenario that is gone.
  return number === undefined ? <NoSuchScenario /> : <RunView number={number} />;
}

function Runs({ scenario, number }: { scenario: Scenario; number?: number }) {
  const { key } = useGraph();
  const { id } = scenario;
  const navigate = useNavigate();
  const [search, setSearch] = useSearchParams();
  const page = Math.max(1, Number.parseInt(search.get("page") ?? "", 10) || 1);
  const { data, error } = useRuns(id, page);
  const { start, starting } = useStart(id, (run) => navigate(paths.run(key, id, run.id)));
  const shown = number ?? data?.runs[0]?.id;
  return (
    <>
      <ScenarioBar scenario={scenario}>
        <RunButton hasSteps={scenario.steps.length > 0} loading={starting} onClick={start} />
      </ScenarioBar>
      {data?.total === 0 && number === undefined ? (
        <Placeholder
          icon={History}
          title="No runs yet"
          text="Each run shows here as it goes, step by step, and stays afterwards."
        >
          <ForEditors>
            <Button component={Link} to={paths.scenario(key, id)} variant="default">
              Edit the scenario
            </Button>
          </ForEditors>
        </Placeholder>
      ) : (
        <div className="fill across">
          <nav className="run-history" aria-label="Runs">
            <h2 className="caption">{data ? count(data.total, "run") : "Runs"}</h2>
            <ErrorNotice error={error} />
            <ol>
              {data?.runs.map((run) => (
                <li key={run.id}>
                  <Link
                    to={{ pathname: paths.run(key, id, run.id), search: `${search}` }}
                    aria-current={run.id === shown || undefined}
                  >
                    <StateIcon state={run.state} />
                    <b className="ellipsis">{when(run.started_at ?? run.created_at)}</b>
                    <span className="muted">
                      <Elapsed from={run.started_at} to={run.finished_at} />
                    </span>
                    <small className="ellipsis muted">
                      Run {run.id} {startedBy(run)} · {progressOf(run)}
                    </small>
                    {asOf(run) && <small className="ellipsis muted">{asOf(run)}</small>}
                  </Link>
                </li>
              ))}
            </ol>
            <Pagination
              size="sm"
              gap={4}
              p="sm"
              siblings={0}
              hideWithOnePage
              getControlProps={(control) => ({ "aria-label": `The ${control} page` })}
              total={Math.ceil((data?.total ?? 0) / PAGE)}
              value={page}
              onChange={(next) => setSearch({ page: String(next) })}
            />
          </nav>
          {shown === undefined ? (
            !data && !error && <Waiting />
          ) : (
            <RunView key={shown} number={shown} />
          )}
        </div>
      )}
    </>
  );
}
