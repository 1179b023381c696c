import { Anchor, Button, Group, Pagination, Paper, Table, Text, Title } from "@mantine/core";
import { ListChecks } from "lucide-react";
import { Link, useNavigate, useSearchParams } from "react-router";
import { MODES } from "../build/modes";
import { useGraph } from "../flow/queries";
import { useLive } from "../live/store";
import { StartedBy } from "../scenarios/StartedBy";
import { formatNumber, when } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { Elapsed, STATES, StateIcon } from "./parts";
import { isActive, PAGE, useJobs } from "./queries";

export function JobsPage() {
  const { key } = useGraph();
  const navigate = useNavigate();
  const [search, setSearch] = useSearchParams();
  const page = Math.max(1, Number.parseInt(search.get("page") ?? "", 10) || 1);
  const { data, error } = useJobs(page);
  const noWorker = useLive((live) => live.noWorker);
  return (
    <div className="page">
      <title>Jobs · Flow Studio</title>
      <Title mb="lg">Jobs</Title>
      <ErrorNotice error={error} />
      {data?.total === 0 && (
        <Placeholder
          icon={ListChecks}
          title="No jobs yet"
          text="Right-click a dataset in the Flow and choose Build."
        >
          <Button component={Link} to={paths.flow(key)} variant="default">
            Go to the Flow
          </Button>
        </Placeholder>
      )}
      {data && data.total > 0 && (
        <Paper withBorder radius="lg" style={{ overflow: "hidden" }}>
          <Table highlightOnHover verticalSpacing={10} horizontalSpacing="md" layout="fixed">
            <Table.Thead>
              <Table.Tr className="caption">
                <Table.Th w={70}>Job</Table.Th>
                <Table.Th>Request</Table.Th>
                <Table.Th w={120}>State</Table.Th>
                <Table.Th w={110} ta="right">
                  Activities
                </Table.Th>
                <Table.Th w={190}>Started</Table.Th>
                <Table.Th w={110} ta="right">
                  Time
                </Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {data.jobs.map((job) => (
                <Table.Tr
                  key={job.id}
                  style={{ cursor: "pointer" }}
                  onClick={(event) => {
                    if (!(event.target as Element).closest("a")) navigate(paths.job(key, job.id));
                  }}
                >
                  <Table.Td c="dimmed">{job.id}</Table.Td>
                  <Table.Td>
                    <Anchor
                      component={Link}
                      to={paths.job(key, job.id)}
                      fw={550}
                      c="inherit"
                      display="block"
                      truncate
                    >
                      {job.title}
                    </Anchor>
                    <Text size="xs" c={job.state === "failed" ? "red" : "dimmed"} truncate>
                      {job.message || MODES[job.request.mode]}
                    </Text>
                  </Table.Td>
                  <Table.Td>
                    <Group gap={6} wrap="nowrap">
                      <StateIcon state={job.state} />
                      {STATES[job.state].label}
                    </Group>
                    {isActive(job) && noWorker.includes(job.id) && (
                      <Text size="xs" c="dimmed">
                        No worker alive
                      </Text>
                    )}
                  </Table.Td>
                  <Table.Td ta="right">
                    {isActive(job) && `${formatNumber(job.ended)} of `}
                    {formatNumber(job.total)}
                  </Table.Td>
                  <Table.Td>
                    {when(job.created_at)}
                    <Text size="xs" c="dimmed" truncate>
                      by <StartedBy job={job} />
                    </Text>
                  </Table.Td>
                  <Table.Td ta="right">
                    <Elapsed from={job.created_at} to={job.finished_at} />
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      )}
      <Pagination
        mt="md"
        hideWithOnePage
        total={Math.ceil((data?.total ?? 0) / PAGE)}
        value={page}
        onChange={(next) => setSearch({ page: String(next) })}
      />
    </div>
  );
}
