import { Anchor, Button, Group, Paper, Stack, Text, Title, Tooltip } from "@mantine/core";
import { RotateCw, Square } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { ForEditors } from "../../access/readOnly";
import { useGraph } from "../../flow/queries";
import { Elapsed, StateIcon } from "../../jobs/parts";
import { when } from "../../shell/format";
import { Notice } from "../../shell/Notice";
import { Placeholder, Waiting } from "../../shell/Placeholder";
import { paths } from "../../shell/paths";
import { NoWorker } from "../../status/NoWorker";
import { isActive, useAbort, useRun, useStart } from "../queries";
import { inZone } from "../times";
import type { Run } from "../types";
import { StepRow } from "./StepRow";
import { progressOf, startedBy } from "./words";

export function RunView({ number }: { number: number }) {
  const { settings, scenarios } = useGraph();
  const { data: run, error } = useRun(number);
  if (!run)
    return error ? (
      <Placeholder title="This run cannot be shown" text={error.message} />
    ) : (
      <Waiting />
    );
  const exists = scenarios.has(run.scenario_id);
  return (
    <Stack component="section" aria-label="Run" className="run" gap="sm">
      <Group gap="sm" wrap="nowrap">
        <StateIcon state={run.state} size={24} />
        <div className="ellipsis">
          <Title order={2} className="ellipsis">
            Run {run.id}
            {!exists && ` of ${run.scenario}`}: {progressOf(run)}
          </Title>
          <Text size="xs" c="dimmed" className="message">
            {run.started_at ? "Started" : "Requested"} {when(run.started_at ?? run.created_at)}{" "}
            {run.parent === null ? startedBy(run) : <ByParent number={run.parent} />}
            {run.parent === null && run.cause && ` · ${run.cause}`}
            {run.started_at && " · "}
            <Elapsed from={run.started_at} to={run.finished_at} />
          </Text>
        </div>
        <ForEditors>
          {isActive(run) ? <AbortButton run={run} /> : exists && <AgainButton run={run} />}
        </ForEditors>
      </Group>
      {run.no_worker ? <NoWorker what="run" /> : <Outcome run={run} />}
      {!exists && <Notice tone="plain">This scenario was deleted.</Notice>}
      {run.steps.length > 0 && (
        <Paper component="ol" aria-label="Steps" withBorder radius="lg" className="run-rows">
          {run.steps.map((step, index) => (
            <StepRow key={index} {...{ step, index }} />
          ))}
        </Paper>
      )}
      {run.reports.length > 0 && <Reports run={run} />}
      <Text size="xs" c="dimmed" className="message">
        Keywords such as PREVIOUS_DAY count from {inZone(run.scheduled_at, settings.timezone)} (
        {settings.timezone}).
      </Text>
    </Stack>
  );
}

function ByParent({ number }: { number: number }) {
  const { key } = useGraph();
  const parent = useRun(number).data;
  if (!parent) return `by run ${number}`;
  return (
    <>
      by{" "}
      <Anchor
        component={Link}
        to={paths.run(key, parent.scenario_id, number)}
        inherit
        underline="always"
      >
        run {number} of {parent.scenario}
      </Anchor>
    </>
  );
}

const BUTTON = { size: "xs", fz: "sm", variant: "default", ml: "auto", flex: "none" };

function AbortButton({ run }: { run: Run }) {
  const abort = useAbort(run.id);
  return (
    <Button
      {...BUTTON}
      c="var(--bad)"
      leftSection={<Square size={13} />}
      loading={abort.isPending}
      onClick={() => abort.mutate()}
    >
      Abort
    </Button>
  );
}

function AgainButton({ run: { scenario_id: id, scheduled_at: asOf } }: { run: Run }) {
  const { key, settings } = useGraph();
  const navigate = useNavigate();
  const { start, starting } = useStart(id, (run) => navigate(paths.run(key, id, run.id)), asOf);
  return (
    <Tooltip
      label={`Runs the steps as they are now, with keywords counting from ${inZone(asOf, settings.timezone)}`}
    >
      <Button
        {...BUTTON}
        leftSection={<RotateCw size={13} />}
        loading={starting}
        // It takes the place of Abort, where the second half of a double click would land.
        onClick={(event) => event.detail < 2 && start()}
      >
        Run again as of the same time
      </Button>
    </Tooltip>
  );
}

/** A failure leads with its cause. */
function Outcome({ run: { state, message, steps } }: { run: Run }) {
  if (state === "queued") {
    return (
      <Notice tone="info">
        It starts once a worker is free and the scenario's earlier runs have ended.
      </Notice>
    );
  }
  const index = state === "aborted" ? -1 : steps.findIndex((step) => step.state === "failed");
  const failed = steps[index];
  if (failed)
    return <Notice title={`Step ${index + 1} failed: ${failed.title}`}>{failed.message}</Notice>;
  if (!message) return !steps.length && <Notice tone="plain">The scenario had no steps.</Notice>;
  return (
    <Notice tone={state === "failed" ? "error" : "plain"}>{message.replace(/\.?$/, ".")}</Notice>
  );
}

function Reports({ run }: { run: Run }) {
  return (
    <Paper component="ul" aria-label="Reports" withBorder radius="lg" className="run-rows">
      {run.reports.map(({ channel, state, message, at }, index) => (
        <li key={index}>
          <StateIcon state={state === "sent" ? "done" : "failed"} />
          <b className="message">
            {state === "sent" ? "Reported to" : "Could not report to"} {channel}
          </b>
          <span className="muted">{when(at)}</span>
          {message && <div className="details message muted">{message}</div>}
        </li>
      ))}
    </Paper>
  );
}
