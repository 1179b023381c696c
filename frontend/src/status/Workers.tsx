import { Code, Group, Stack, Table, Text } from "@mantine/core";
import { CircleCheck, CircleOff } from "lucide-react";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { age, Detail, Listing, RowLink, Section, type StudioStatus } from "./parts";

type Worker = StudioStatus["workers"][number];

const HEADINGS = [
  { label: "Host", w: 200 },
  { label: "State", w: 160 },
  { label: "Slots in use", w: 125 },
  { label: "Running" },
];

export function Workers({ status }: { status: StudioStatus }) {
  const alive = status.workers.filter((each) => each.alive);
  const slots = alive.reduce((sum, each) => sum + each.slots, 0);
  const summary = alive.length ? `${alive.length} alive, with ${count(slots, "slot")}` : "";
  return (
    <Section title="Workers" summary={summary}>
      {!alive.length && (
        <Notice tone="warning" title="No worker is alive">
          Jobs and scenarios wait until one comes. Start one with <Code>flowstudio worker</Code>,
          and check that it can reach Redis.
        </Notice>
      )}
      {status.workers.length + status.elsewhere.length > 0 && (
        <Listing headings={HEADINGS}>
          {status.workers.map((worker) => (
            <Row key={worker.name} {...{ status, worker }} />
          ))}
          {status.elsewhere.length > 0 && (
            <Table.Tr>
              <Table.Td colSpan={3}>The command line, or a worker that has left</Table.Td>
              <Table.Td>
                <Running status={status} activities={status.elsewhere} />
              </Table.Td>
            </Table.Tr>
          )}
        </Listing>
      )}
    </Section>
  );
}

function Row({ status, worker }: { status: StudioStatus; worker: Worker }) {
  const [Icon, color] = worker.alive ? [CircleCheck, "var(--good)"] : [CircleOff, "var(--bad)"];
  return (
    <Table.Tr style={{ verticalAlign: "top" }}>
      <Table.Td>
        <Text fw={550} fz="inherit" truncate title={worker.host}>
          {worker.host}
        </Text>
        <Detail>Process {worker.name.split(":").at(-1)}</Detail>
      </Table.Td>
      <Table.Td>
        <Group gap={6} wrap="nowrap">
          <Icon size={16} color={color} />
          {worker.alive ? "Alive" : "Silent"}
        </Group>
        <Detail>Seen {age(status, worker.seen_at)} ago</Detail>
      </Table.Td>
      <Table.Td>
        {worker.running.length} of {worker.slots}
      </Table.Td>
      <Table.Td>
        <Running status={status} activities={worker.running} />
      </Table.Td>
    </Table.Tr>
  );
}

function Running({ status, activities }: { status: StudioStatus; activities: Worker["running"] }) {
  if (!activities.length) return <span className="muted">No activity</span>;
  return (
    <Stack gap={6}>
      {activities.map(({ project, job, outputs, partition, percent, started_at: since }) => (
        <div key={`${job} ${outputs} ${partition}`}>
          <RowLink to={paths.job(project, job)}>
            {outputs.join(", ")} {partition}
          </RowLink>
          <Detail>
            {project} · Job {job}
            {since && ` · ${age(status, since)}`}
            {!!percent && ` · ${percent}%`}
          </Detail>
        </div>
      ))}
    </Stack>
  );
}
