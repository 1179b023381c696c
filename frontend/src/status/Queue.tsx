import { Table, Text } from "@mantine/core";
import { count, formatNumber } from "../shell/format";
import { paths } from "../shell/paths";
import { age, Detail, Listing, RowLink, Section, type StudioStatus } from "./parts";

const HEADINGS = [
  { label: "Job" },
  ...["Running", "Queued", "Waiting", "Ended"].map((label) => ({
    label,
    w: 92,
    ta: "right" as const,
  })),
  { label: "Age", w: 120, ta: "right" as const },
];

export function Queue({ status }: { status: StudioStatus }) {
  const { jobs, total, scenario_runs: runs, ...queue } = status.queue;
  const overall = queue.total_concurrency ? `, and ${queue.total_concurrency} in all` : "";
  return (
    <Section title="Queue" summary={`${count(total, "job")} and ${count(runs, "scenario run")}`}>
      {jobs.length > 0 && (
        <Listing headings={HEADINGS}>
          {jobs.map((job) => (
            <Table.Tr key={job.id}>
              <Table.Td>
                <RowLink to={paths.job(job.project, job.id)}>{job.title}</RowLink>
                <Detail>
                  {job.project} · Job {job.id}
                  {job.author && ` · by ${job.author}`}
                </Detail>
              </Table.Td>
              <Table.Td ta="right">{formatNumber(job.running)}</Table.Td>
              <Table.Td ta="right">{formatNumber(job.queued)}</Table.Td>
              <Table.Td ta="right">{formatNumber(job.waiting)}</Table.Td>
              <Table.Td ta="right">
                {formatNumber(Math.max(0, job.total - job.running - job.queued - job.waiting))}
              </Table.Td>
              <Table.Td ta="right">{age(status, job.created_at)}</Table.Td>
            </Table.Tr>
          ))}
        </Listing>
      )}
      <Text c="dimmed" size="sm">
        {total > jobs.length && `These are the oldest ${jobs.length}. `}
        {total
          ? "Queued activities need a free slot, and waiting ones their inputs."
          : "No job is running or waiting."}{" "}
        A job runs up to {count(queue.job_concurrency, "activity", "activities")} at once{overall}.
      </Text>
    </Section>
  );
}
