import { Anchor, Group, Pagination, Select, Text, Title } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import { Link } from "react-router";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { Listing } from "../explore/tables";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { usePartitions } from "../partitions/queries";
import { formatNumber, when } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { failures, runPath, Verdict } from "./standing";

const Charts = lazy(async () => ({ default: (await import("./HistoryCharts")).HistoryCharts }));

const PAGE = 40;
const OCCASIONS = {
  build: "Built",
  read: "Read",
  notebook: "From a notebook",
  request: "On request",
};

export function History({ item }: { item: Item }) {
  const { key } = useGraph();
  const [{ page, partition }, show] = useState<{ page: number; partition?: string }>({ page: 1 });
  const partitions = usePartitions(item).data?.partitions ?? [];
  const params = {
    path: { key, item: item.id },
    query: { offset: (page - 1) * PAGE, limit: PAGE, partition },
  };
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "data-check-runs", item.id, page, partition),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/items/{item}/data-checks/runs/", { params })),
    placeholderData: keepPreviousData,
  });
  if (!data || (!data.total && !partition)) return <ErrorNotice error={error} />;
  const link = (to: string, label: string) => (
    <Anchor component={Link} to={to} inherit>
      {label}
    </Anchor>
  );
  const body = data.runs.map((run) => [
    link(runPath(key, item.id, run.id), when(run.created_at)),
    ...(item.partitioning ? [run.partition && idLabel(run.partition)] : []),
    OCCASIONS[run.occasion] + (run.published ? "" : ", not published"),
    formatNumber(run.rows),
    <Verdict key="result" state={run.errors ? "error" : run.warnings ? "warning" : "passed"}>
      {failures(run) || "Passed"}
    </Verdict>,
    run.job && link(paths.job(key, run.job), `Job ${run.job}`),
  ]);
  const partitioned = item.partitioning ? ["Partition"] : [];
  return (
    <>
      <Group justify="space-between" mt="md">
        <Title order={2}>History</Title>
        {item.partitioning && (
          <Select
            aria-label="Partition"
            placeholder="All partitions"
            w={280}
            searchable
            clearable
            limit={200}
            data={partitions.map(({ id }) => ({ value: id, label: idLabel(id) }))}
            value={partition ?? null}
            onChange={(id) => show({ page: 1, partition: id ?? undefined })}
          />
        )}
      </Group>
      {data.total ? (
        <>
          <Suspense>
            <Charts runs={data.runs} />
          </Suspense>
          <Listing
            head={["Checked", ...partitioned, "Occasion", "Rows", "Result", "Job"]}
            body={body}
          />
        </>
      ) : (
        <Text size="sm" c="dimmed">
          This partition has not been checked.
        </Text>
      )}
      <Pagination
        hideWithOnePage
        total={Math.ceil(data.total / PAGE)}
        value={page}
        onChange={(next) => show({ page: next, partition })}
      />
    </>
  );
}
