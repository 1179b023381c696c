import { Anchor, Button, Group, Paper, Table, Text, Title, Tooltip } from "@mantine/core";
import { CalendarClock, Plus } from "lucide-react";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import { useGraph } from "../flow/queries";
import { STATES, StateIcon } from "../jobs/parts";
import { count, when } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { newScenario } from "./commands";
import { ActiveSwitch, RunButton, ScenarioMenu } from "./parts";
import { useOverview, useStart } from "./queries";
import { byName } from "./references";
import { progressOf } from "./runs/words";
import { inZone } from "./times";
import type { Scenario, ScenarioStatus } from "./types";
import { triggerInWords } from "./words";

export function ScenariosPage() {
  const graph = useGraph();
  const scenarios = byName(graph);
  const { data, error } = useOverview();
  const add = (
    <ForEditors>
      <Button leftSection={<Plus size={15} />} onClick={newScenario}>
        New scenario
      </Button>
    </ForEditors>
  );
  return (
    <div className="page scenario-list">
      <title>Scenarios · Flow Studio</title>
      <Group justify="space-between" align="start" mb="lg">
        <Title>Scenarios</Title>
        {scenarios.length > 0 && add}
      </Group>
      <ErrorNotice error={error} />
      {scenarios.length ? (
        <Paper withBorder radius="lg" style={{ overflow: "hidden" }}>
          <Table verticalSpacing={10} horizontalSpacing="sm" layout="fixed">
            <Table.Thead>
              <Table.Tr className="caption">
                <Table.Th w={70}>Active</Table.Th>
                <Table.Th>Scenario</Table.Th>
                <Table.Th w="24%">Last run</Table.Th>
                <Table.Th w={174}>Recent runs</Table.Th>
                <Table.Th w={190}>Next run</Table.Th>
                <Table.Th w={136} aria-label="Actions" />
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {scenarios.map((each) => (
                <Row key={each.id} scenario={each} status={data?.get(each.id)} />
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      ) : (
        <Placeholder
          icon={CalendarClock}
          title="Keep the Flow up to date without you"
          text="A scenario is a list of steps, such as building yesterday's partition and checking the data. It runs on a schedule, when a source changes or on request, and can tell you by mail or chat if it fails."
        >
          {add}
        </Placeholder>
      )}
    </div>
  );
}

function Row({ scenario, status }: { scenario: Scenario; status?: ScenarioStatus }) {
  const graph = useGraph();
  const { id, name, steps, triggers, description } = scenario;
  const { start, starting } = useStart(id);
  const starts = triggers.map((each) => triggerInWords(graph, each));
  const facts = [count(steps.length, "step"), ...(starts.length ? starts : ["On request"])];
  return (
    <Table.Tr aria-label={name}>
      <Table.Td>
        <ActiveSwitch scenario={scenario} />
      </Table.Td>
      <Table.Td>
        <Anchor
          component={Link}
          to={paths.scenario(graph.key, id)}
          title={description || name}
          fw={550}
          display="block"
          truncate
        >
          {name}
        </Anchor>
        <Text size="xs" c="dimmed" lineClamp={2} className="message">
          {facts.join(" · ")}
        </Text>
        {status?.trigger_problem && (
          <Text size="xs" c="var(--bad)" className="message">
            {status.trigger_problem}
          </Text>
        )}
      </Table.Td>
      <Table.Td>{status && <LastRun {...status} />}</Table.Td>
      <Table.Td>
        <Group gap={1} wrap="nowrap">
          {status?.recent.toReversed().map((run) => {
            const label = `Run ${run.id}, ${when(run.created_at)}: ${STATES[run.state].label}`;
            return (
              <Tooltip key={run.id} label={label}>
                <Link to={paths.run(graph.key, id, run.id)} aria-label={label}>
                  <StateIcon state={run.state} size={14} />
                </Link>
              </Tooltip>
            );
          })}
        </Group>
      </Table.Td>
      <Table.Td>
        <NextRun scenario={scenario} at={status?.next_runs[0]} />
      </Table.Td>
      <Table.Td>
        <Group gap={6} wrap="nowrap" justify="end">
          <RunButton
            size="xs"
            fz="sm"
            variant="default"
            hasSteps={steps.length > 0}
            loading={starting}
            onClick={start}
          />
          <ScenarioMenu scenario={scenario} size={30} />
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function LastRun({ id, current, last, queued }: ScenarioStatus) {
  const { key } = useGraph();
  const run = current ?? last;
  if (!run) return <span className="muted">Never run</span>;
  const behind = queued - Number(run.state === "queued");
  const note = current ? behind > 0 && `${count(behind, "more run")} queued` : run.message;
  return (
    <>
      <Group gap={6} wrap="nowrap">
        <StateIcon state={run.state} />
        <Anchor component={Link} to={paths.run(key, id, run.id)} inherit c="inherit" truncate>
          {progressOf(run)}
          {!current && <span className="muted"> {when(run.started_at ?? run.created_at)}</span>}
        </Anchor>
      </Group>
      {note && (
        <Text
          size="xs"
          c={run.state === "failed" ? "var(--bad)" : "dimmed"}
          lineClamp={2}
          title={note}
        >
          {note}
        </Text>
      )}
    </>
  );
}

function NextRun({ scenario: { active, triggers }, at }: { scenario: Scenario; at?: string }) {
  const { timezone } = useGraph().settings;
  if (!triggers.length) return <span className="muted">On request</span>;
  if (!active) return <span className="muted">Its triggers are off</span>;
  if (!at) {
    return (
      triggers.some(({ type }) => type === "source") && (
        <span className="muted">When a source changes</span>
      )
    );
  }
  return (
    <>
      {inZone(at, timezone)}
      <Text size="xs" c="dimmed" truncate>
        {timezone}
      </Text>
    </>
  );
}
