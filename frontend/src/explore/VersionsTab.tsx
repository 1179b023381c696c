import { Anchor, Badge, Button, Group, Pagination, Select, Text } from "@mantine/core";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { Item, Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { amount } from "../folders/files";
import { idLabel } from "../partitions/ids";
import { usePartitions } from "../partitions/queries";
import { RetentionNote } from "../retention/RetentionNote";
import { BuiltBy } from "../scenarios/StartedBy";
import { DifferenceView } from "../schema/DifferenceView";
import { FormDialog } from "../shell/FormDialog";
import { count, formatNumber, when } from "../shell/format";
import { Notice } from "../shell/Notice";
import { notify } from "../shell/notify";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { Listing } from "./tables";

type Version = Schemas["ListedVersion"];

const PAGE = 25;
const MOST_NAMED = 8;

export function VersionsTab({ item }: { item: Item }) {
  const [params, setParams] = useSearchParams();
  const partition = (item.partitioning && params.get("partition")) || undefined;
  const partitions = usePartitions(item).data?.partitions;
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
      <Versions key={partition} {...{ item, partition }} />
    </>
  );
}

function named(verb: string, names: string[], total = names.length): string | false {
  const more = total > MOST_NAMED ? ` and ${formatNumber(total - MOST_NAMED)} more` : "";
  return names.length > 0 && `${verb} ${names.slice(0, MOST_NAMED).join(", ")}${more}`;
}

function whatChanged({ change, number }: Version): string {
  if (!change) return number > 1 ? "The one before was removed" : "The first version";
  const { rows, columns, values, files } = change;
  if (files) {
    const { added: Added, changed: Changed, removed: Removed } = files;
    const lines = Object.entries({ Added, Changed, Removed }).map(([verb, each]) =>
      named(verb, each.paths, each.count),
    );
    return lines.filter(Boolean).join("\n") || "Nothing: the same files";
  }
  const { added = [], removed = [], renamed = [], retyped = [] } = columns ?? {};
  const lines = [
    rows !== 0 && count(Math.abs(rows), rows > 0 ? "more row" : "fewer row"),
    named(
      "Added",
      added.map((each) => each.name),
    ),
    named(
      "Removed",
      removed.map((each) => each.name),
    ),
    named(
      "Renamed",
      renamed.map((each) => `${each.before} → ${each.after}`),
    ),
    named(
      "Retyped",
      retyped.map((each) => `${each.name} (${each.before} → ${each.after})`),
    ),
    columns?.reordered && "Columns in another order",
    values ? named("Values or their order differ in", values) : !rows && "Values not compared",
  ];
  return lines.filter(Boolean).join("\n") || "Nothing: the same data";
}

const partitionLabel = ({ partition }: Version) =>
  partition ? idLabel(partition) : "Unpartitioned";

function Versions({ item, partition }: { item: Item; partition?: string }) {
  const { key } = useGraph();
  const [page, setPage] = useState(1);
  const [restoring, setRestoring] = useState<Version | null>(null);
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
        text={`Each build that succeeds makes one${item.kind === "folder" ? ", as does each change by hand" : ""}.`}
      />
    );
  const link = (to: string, label: string) => (
    <Anchor component={Link} to={to} inherit style={{ whiteSpace: "nowrap" }}>
      {label}
    </Anchor>
  );
  const mixed = data.versions.some((each) => (each.partition ?? undefined) !== partition);
  const locked = item.rebuild === "protected";
  const body = data.versions.map((version) => {
    const { id, number, current, job } = version;
    const view = current ? { partitions: version.partition ?? "" } : { version: `${id}` };
    return [
      ...(mixed ? [partitionLabel(version)] : []),
      link(paths.dataset(key, item.id, "", view), `Version ${number}`),
      when(version.created_at),
      <BuiltBy key="by" version={version} />,
      version.rows === null ? amount(version) : formatNumber(version.rows),
      <div key="change" style={{ maxWidth: 320 }}>
        {whatChanged(version)}
      </div>,
      job && link(paths.job(key, job), `Job ${job}`),
      <Group key="state" justify="end" miw={76}>
        {current ? (
          <Badge color="green" variant="light" tt="none" fw={600}>
            Current
          </Badge>
        ) : (
          <ForEditors>
            <Button
              variant="default"
              size="compact-xs"
              disabled={locked}
              onClick={() => setRestoring(version)}
            >
              Restore…
            </Button>
          </ForEditors>
        )}
      </Group>,
    ];
  });
  const head = [
    "Version",
    ...(item.kind === "dataset" ? ["Built", "By", "Rows"] : ["Made", "By", "Files"]),
    "Change from the one before",
    "Job",
    "",
  ];
  return (
    <>
      {locked && (
        <Text size="sm" c="dimmed" mb="sm">
          {item.name} is write-protected, so no version of it can be restored.
        </Text>
      )}
      <Listing head={mixed ? ["Partition", ...head] : head} body={body} />
      <Pagination
        mt="md"
        hideWithOnePage
        total={Math.ceil(data.total / PAGE)}
        value={page}
        onChange={setPage}
      />
      <RetentionNote item={item} mt="md" />
      {restoring && <Restore item={item} version={restoring} onClose={() => setRestoring(null)} />}
    </>
  );
}

function Restore({
  item,
  version,
  onClose,
}: {
  item: Item;
  version: Version;
  onClose: () => void;
}) {
  const { key, parents } = useGraph();
  const which = `version ${version.number} of ${version.partition ? partitionLabel(version) : item.name}`;
  const request = { params: { path: { key, item: item.id, version: version.id } } };
  const { mutate, error, isPending } = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/v1/projects/{key}/items/{item}/versions/{version}/restore/", request)),
    onSuccess() {
      refresh(keys.derived(key));
      notify(`Restored ${which}`);
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Restore ${which}?`}
      submit="Restore"
      focusSubmit
      busy={isPending}
      onSubmit={mutate}
      {...{ error, onClose }}
    >
      <Text size="sm">
        It becomes the current data, with its {amount(version)}. Whatever was built from other data
        turns outdated. No version is deleted, so you can go back.
      </Text>
      {parents.has(item.id) && (
        <Text size="sm">
          Unless this is what its last build gave, {item.name} counts as outdated, and its next
          build replaces it.
          {item.rebuild === "normal" &&
            " To build on from it, first set its rebuild behaviour to Explicit."}
        </Text>
      )}
      {version.misfit && (
        <>
          <Notice tone="warning" title="The schema has changed since">
            The present schema stays: added columns read as null, and removed ones are hidden.
          </Notice>
          <DifferenceView difference={version.misfit} />
        </>
      )}
    </FormDialog>
  );
}
