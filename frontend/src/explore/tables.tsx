/** The Schema and Versions tabs. */
import { Anchor, Badge, Pagination, Paper, Select, Table } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Columns3, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { usePartitions } from "../partitions/queries";
import { formatNumber, when, who } from "../shell/format";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";

function Listing({ head, body }: { head: string[]; body: ReactNode[][] }) {
  return (
    <Paper withBorder radius="lg" style={{ overflow: "hidden" }}>
      <Table
        data={{ head, body }}
        verticalSpacing={9}
        horizontalSpacing="md"
        classNames={{ th: "caption", td: "message" }}
      />
    </Paper>
  );
}

export function SchemaTab({ item }: { item: Item }) {
  if (!item.schema) {
    const text = item.source
      ? "It takes one once its files can be read."
      : "It takes one from its recipe, once that works.";
    return <Placeholder icon={Columns3} title="No schema yet" text={text} />;
  }
  const body = item.schema.map((column, index) => [
    index + 1,
    column.name,
    column.type,
    [
      column.description,
      column.optional && "May be absent from a file.",
      column.aliases.length > 0 && `Also read as ${column.aliases.join(", ")}.`,
    ]
      .filter(Boolean)
      .join(" "),
  ]);
  return <Listing head={["#", "Column", "Type", "Notes"]} body={body} />;
}

const PAGE = 25;

export function VersionsTab({ item }: { item: Item }) {
  const [params, setParams] = useSearchParams();
  const partition = (item.partitioning && params.get("partition")) || undefined;
  const partitions = usePartitions(item).data?.partitions;
  const whole = useStatuses()?.[item.id]?.version?.id;
  const current = new Set(item.partitioning ? partitions?.map((each) => each.version) : [whole]);
  const ids = new Set([partition ?? [], partitions?.map((each) => each.id) ?? []].flat());
  return (
    <>
      {item.partitioning && (
        <Select
          aria-label="Partition"
          placeholder="All partitions"
          w={320}
          mb="md"
          searchable
          clearable
          limit={200}
          nothingFoundMessage="No partition has this text"
          data={[...ids].map((id) => ({ value: id, label: idLabel(id) }))}
          value={partition ?? null}
          onChange={(id) => setParams(id ? { partition: id } : {})}
        />
      )}
      <Versions key={partition} {...{ item, partition, current }} />
    </>
  );
}

interface VersionsProps {
  item: Item;
  partition?: string;
  current: Set<number | null | undefined>;
}

function Versions({ item, partition, current }: VersionsProps) {
  const { key } = useGraph();
  const [page, setPage] = useState(1);
  const params = {
    path: { key, item: item.id },
    query: { offset: (page - 1) * PAGE, limit: PAGE, partition },
  };
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "versions", item.id, page, partition),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/items/{item}/versions/", { params })),
    placeholderData: keepPreviousData,
  });
  if (!data)
    return error ? <Placeholder title="No versions to show" text={error.message} /> : <Waiting />;
  if (!data.total)
    return (
      <Placeholder
        icon={History}
        title="No versions yet"
        text="Each build that succeeds makes one."
      />
    );
  const link = (to: string, label: string) => (
    <Anchor component={Link} to={to} inherit>
      {label}
    </Anchor>
  );
  // Versions are numbered within a partition, so a list of several names the partition instead.
  const mixed = item.partitioning && !partition;
  const body = data.versions.map(({ id, partition: of, created_at, author, rows, job }, index) => [
    <>
      {link(
        paths.dataset(
          key,
          item.id,
          "",
          current.has(id) ? { partitions: of ?? "" } : { version: `${id}` },
        ),
        mixed
          ? of
            ? idLabel(of)
            : "Unpartitioned"
          : `Version ${data.total - (page - 1) * PAGE - index}`,
      )}
      {current.has(id) && (
        <Badge ml="xs" color="green" variant="light" tt="none" fw={600}>
          Current
        </Badge>
      )}
    </>,
    when(created_at),
    who(author),
    formatNumber(rows),
    job && link(paths.job(key, job), `Job ${job}`),
  ]);
  return (
    <>
      <Listing head={[mixed ? "Partition" : "Version", "Built", "By", "Rows", "Job"]} body={body} />
      <Pagination
        mt="md"
        hideWithOnePage
        total={Math.ceil(data.total / PAGE)}
        value={page}
        onChange={setPage}
      />
    </>
  );
}
