import { Anchor, Group, Progress } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CircleMinus, TriangleAlert } from "lucide-react";
import { Link } from "react-router";
import { useGraph } from "../../flow/queries";
import { Elapsed, JobFacts, StateIcon } from "../../jobs/parts";
import { isActive, jobQuery, useNow } from "../../jobs/queries";
import { activityKey, useLive } from "../../live/store";
import { paths } from "../../shell/paths";
import { RemedyOffer } from "../../sources/remedies";
import { useRun } from "../queries";
import type { StepOutcome } from "../types";
import { inWords } from "../words";
import { progressOf } from "./words";

type Try = StepOutcome["tries"][number];

function Icon({ state }: Pick<StepOutcome, "state">) {
  // A job's skipped activity was up to date, which is good news. A skipped step is not.
  if (state === "skipped")
    return <CircleMinus size={16} color="var(--muted)" role="img" aria-label="Skipped" />;
  return <StateIcon state={state === "pending" || state === "pausing" ? "waiting" : state} />;
}

export function StepRow({ step, index }: { step: StepOutcome; index: number }) {
  const { state, message, tries, retries, retry_at } = step;
  const latest = tries.at(-1);
  const toldByLink = state === "done" && !!latest?.run;
  const atWork = state === "running" || state === "pausing";
  return (
    <li aria-label={`Step ${index + 1}`} data-state={state}>
      <Icon state={state} />
      <b className="message">
        {index + 1}. {step.title}
      </b>
      <span className="muted">
        {retries > 0 && (tries.length > 1 || atWork) && `Try ${tries.length} of ${retries + 1} · `}
        <Elapsed
          from={tries[0]?.started_at ?? null}
          to={atWork ? null : (latest?.finished_at ?? null)}
        />
      </span>
      <div className="details">
        {message && !toldByLink && <div className="message outcome">{message}</div>}
        {retry_at && <Countdown to={retry_at} />}
        {step.warnings.map((warning, at) => (
          <div key={at} className="message warning">
            <TriangleAlert size={13} role="img" aria-label="Warning" /> {warning}
          </div>
        ))}
        {latest && <Work {...latest} />}
        {state === "failed" && <Findings {...step} />}
        {tries.length > 1 && <EarlierTries tries={tries.slice(0, -1)} />}
      </div>
    </li>
  );
}

function Countdown({ to }: { to: string }) {
  const seconds = Math.ceil((Date.parse(to) - useNow(true, 500)) / 1000);
  const minutes = seconds >= 60 ? `${Math.floor(seconds / 60)} min ` : "";
  return (
    <div role="timer">
      {seconds > 0 ? `Next try in ${minutes}${seconds % 60} s` : "The next try is due"}
    </div>
  );
}

/** A check's step keeps only sentences. These lead to its findings as they are now. */
function Findings({ type, message }: StepOutcome) {
  const { key, datasets } = useGraph();
  const link = (label: string, to: string) => (
    <Anchor key={to} component={Link} to={to} inherit w="fit-content">
      {label}
    </Anchor>
  );
  if (type === "check_flow") return link("Open the consistency check", paths.tool(key, "check"));
  if (type !== "check_data") return null;
  const lines = message.split("\n");
  return datasets
    .filter(
      ({ name, checks }) =>
        checks.length &&
        lines.some((line) => line.startsWith(`${name}:`) || line.startsWith(`${name} `)),
    )
    .map(({ id, name }) => link(`Open the checks of ${name}`, paths.dataset(key, id, "checks")));
}

function EarlierTries({ tries }: { tries: Try[] }) {
  const { key } = useGraph();
  return (
    <details>
      <summary>Earlier tries</summary>
      {tries.map(({ message, jobs, run }, index) => (
        <div key={index} className="message muted">
          Try {index + 1}: {message}
          {jobs.map((job) => (
            <Anchor key={job} component={Link} to={paths.job(key, job)} inherit ml={6}>
              Job {job}
            </Anchor>
          ))}
          {run !== null && <ChildRun number={run} />}
        </div>
      ))}
    </details>
  );
}

function Work({ jobs, run }: Try) {
  return (
    <>
      {jobs.map((id) => (
        <JobLine key={id} id={id} />
      ))}
      {run !== null && <ChildRun number={run} />}
    </>
  );
}

function JobLine({ id }: { id: number }) {
  const graph = useGraph();
  const job = useQuery(jobQuery(graph.key, id)).data;
  const percents = useLive((live) => live.percents);
  const running = job?.activities.filter((each) => each.state === "running") ?? [];
  const failed = job?.activities.find((each) => each.state === "failed");
  const begun = running.reduce(
    (sum, each) => sum + (percents[activityKey(id, each.position)] ?? 0),
    0,
  );
  return (
    <>
      <Group gap="sm" wrap="nowrap">
        <Anchor component={Link} to={paths.job(graph.key, id)} inherit flex="none">
          {job ? <JobFacts job={job} /> : `Job ${id}`}
        </Anchor>
        {job && isActive(job) && (
          <>
            <Progress
              aria-label="Progress"
              size="sm"
              w={160}
              flex="none"
              value={(100 * job.ended + begun) / Math.max(1, job.total)}
            />
            <span className="ellipsis muted">
              {inWords([...new Set(running.flatMap((each) => each.outputs))])}
            </span>
          </>
        )}
        {failed && graph.recipes.has(failed.recipe_id) && (
          <Anchor component={Link} to={paths.recipe(graph.key, failed.recipe_id)} inherit truncate>
            Open {graph.nameOf(failed.recipe_id)}
          </Anchor>
        )}
      </Group>
      {failed && <RemedyOffer remedy={failed.remedy} next="Run the scenario again." />}
    </>
  );
}

function ChildRun({ number }: { number: number }) {
  const { key } = useGraph();
  const run = useRun(number).data;
  if (!run) return null;
  return (
    <Anchor
      component={Link}
      to={paths.run(key, run.scenario_id, number)}
      inherit
      display="block"
      w="fit-content"
    >
      Run {number} of {run.scenario} · {progressOf(run)}
    </Anchor>
  );
}
