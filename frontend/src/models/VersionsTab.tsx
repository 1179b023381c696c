import { Anchor, Group, Pagination, Stack } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { Listing } from "../explore/tables";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { RetentionNote } from "../retention/RetentionNote";
import { count, formatNumber, when } from "../shell/format";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { Activation, MainMetric, NotTrained, PartitionSelect, type TabProps } from "./parts";
import { useModelVersions } from "./queries";
import { ALGORITHMS } from "./words";

const PAGE = 25;

export function VersionsTab(props: TabProps) {
  return (
    <Stack gap="md">
      <PartitionSelect {...props} />
      <VersionList key={props.partition} {...props} />
    </Stack>
  );
}

/** With `active`, it is the overview of a partitioned model: a row for each partition. */
export function VersionList({ model, partition, active }: TabProps & { active?: boolean }) {
  const { key } = useGraph();
  const [page, setPage] = useState(1);
  const wanted = { partition, active, offset: (page - 1) * PAGE, limit: PAGE };
  const { data, error } = useModelVersions(model, wanted);
  if (!data)
    return error ? <Placeholder title="No versions to show" text={error.message} /> : <Waiting />;
  if (!data.total) return <NotTrained {...{ model, partition }} />;
  const link = (to: string, label: string) => (
    <Anchor component={Link} to={to} inherit>
      {label}
    </Anchor>
  );
  const mixed = data.versions.some((each) => (each.partition ?? "") !== (partition ?? ""));
  const body = data.versions.map((version) => {
    const { id, number, summary, job } = version;
    const to = (query = {}) =>
      paths.model(key, model.id, "", { partition: version.partition ?? "", ...query });
    return [
      ...(mixed ? [version.partition ? link(to(), idLabel(version.partition)) : "None"] : []),
      link(to({ version: `${id}` }), `Version\u00a0${number}`),
      <MainMetric key="metric" version={version} />,
      summary && ALGORITHMS[summary.algorithm].label,
      summary && formatNumber(summary.train_rows),
      <span key="when" title={version.author ? `By ${version.author}` : undefined}>
        {job ? link(paths.job(key, job), when(version.created_at)) : when(version.created_at)}
      </span>,
      <Group key="state" justify="end" gap="sm" wrap="nowrap">
        {!!summary?.warnings && <span className="muted">{count(summary.warnings, "warning")}</span>}
        {!active && <Activation {...{ model, version }} compact />}
      </Group>,
    ];
  });
  const head = [
    active ? "Active version" : "Version",
    "On the test set",
    "Algorithm",
    "Rows learnt",
    "Trained",
    "",
  ];
  return (
    <>
      <Listing head={mixed ? ["Partition", ...head] : head} body={body} />
      <Pagination
        hideWithOnePage
        total={Math.ceil(data.total / PAGE)}
        value={page}
        onChange={setPage}
      />
      {!active && <RetentionNote item={model} />}
    </>
  );
}
