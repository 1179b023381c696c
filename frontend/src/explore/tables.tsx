/** The Schema and Versions tabs. */
import { Anchor, Badge, Pagination, Paper, Table } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Columns3, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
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
  const { key } = useGraph();
  const [page, setPage] = useState(1);
  const current = useStatuses()?.[item.id]?.version?.id;
  const params = {
    path: { key, item: item.id },
    query: { offset: (page - 1) * PAGE, limit: PAGE },
  };
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "versions", item.id, page),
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
  const body = data.versions.map(({ id, created_at, author, rows, job }, index) => [
    <>
      {link(
        `${paths.dataset(key, item.id)}${id === current ? "" : `?version=${id}`}`,
        `Version ${data.total - (page - 1) * PAGE - index}`,
      )}
      {id === current && (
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
      <Listing head={["Version", "Built", "By", "Rows", "Job"]} body={body} />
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
