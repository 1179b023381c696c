import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { Item, Schemas } from "../api/types";
import { useSetParams } from "../explore/useUrl";
import { useGraph, useStatuses } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { count } from "../shell/format";
import { ErrorNotice, Notice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { CheckDialog } from "./CheckDialog";
import { CheckList } from "./CheckList";
import { BLANK, type CheckType, draftOf, TYPES } from "./drafts";
import { History } from "./History";
import { RunDialog } from "./RunDialog";
import { FailureLink } from "./standing";

/** The URL tells what is open: `add` a type with a `column`, `edit` a position, or a `run`. */
export function ChecksTab({ item }: { item: Item }) {
  const { key } = useGraph();
  const setParams = useSetParams();
  const params = { path: { key, item: item.id } };
  // By its checks, so that no result ever stands beside another check.
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "data-checks", item.id, JSON.stringify(item.checks)),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/items/{item}/data-checks/", { params })),
    refetchOnWindowFocus: true,
  });
  const checking = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/v1/projects/{key}/data-checks/", {
          params: { path: { key } },
          body: { datasets: [item.id] },
        }),
      ),
    onSuccess: () => refresh(keys.derived(key)),
  });
  const when = item.source
    ? "They run when a build reads new data from it. On an error, that build stops."
    : "They run on new data before it is published. On an error, the previous data stays.";
  const add = (
    <ForEditors>
      <Button leftSection={<Plus size={15} />} onClick={() => setParams({ add: BLANK.type })}>
        Add a check
      </Button>
    </ForEditors>
  );
  return (
    <Stack gap="sm" pb="md">
      {item.checks.length ? (
        <>
          <Group gap="xs" wrap="nowrap">
            <div style={{ flex: 1 }}>
              <Title order={2}>Data checks</Title>
              <Text size="sm" c="dimmed">
                {when}
              </Text>
            </div>
            <ForEditors>
              <Button
                variant="default"
                loading={checking.isPending}
                disabled={!item.checks.some((each) => each.enabled)}
                onClick={() => checking.mutate()}
              >
                Check now
              </Button>
            </ForEditors>
            {add}
          </Group>
          <ErrorNotice error={checking.error ?? error} />
          {data?.standing && ["no_data", "unchecked"].includes(data.standing.state) && (
            <ErrorNotice error={checking.data?.results.find((each) => each.run === null)} />
          )}
          {data && <Notices item={item} overview={data} />}
          <CheckList
            item={item}
            summaries={data?.checks}
            onEdit={(at) => setParams({ edit: `${at}` })}
          />
        </>
      ) : (
        <Placeholder
          icon={ShieldCheck}
          title="No data checks yet"
          text={`A check says what its rows must satisfy, such as unique ids. ${when}`}
        >
          {add}
        </Placeholder>
      )}
      <History item={item} />
      <Opened item={item} />
    </Stack>
  );
}

function Notices({ item, overview }: { item: Item; overview: Schemas["DataCheckOverview"] }) {
  const { refused, standing } = overview;
  const cause = refused?.results.find((each) => !each.passed && each.level === "error");
  const failed = useStatuses()?.[item.id]?.state === "failed";
  const stands = failed || refused?.occasion === "notebook";
  const unchecked = standing?.unchecked ?? 0;
  const subject = item.partitioning
    ? count(unchecked, "partition has", "partitions have")
    : "The current data has";
  return (
    <>
      {refused && cause && stands && (
        <Notice
          title={`The last new data${refused.partition ? ` for ${idLabel(refused.partition)}` : ""} was not published`}
        >
          {cause.message}
          <FailureLink link={{ item: item.id, run: refused.id, ...cause }}>
            {cause.offending ? "See the offending rows" : "See all results"}
          </FailureLink>
        </Notice>
      )}
      {unchecked > 0 && (
        <Notice tone="info">
          {subject} not been checked against these checks.
          <ForEditors> Choose Check now.</ForEditors>
        </Notice>
      )}
    </>
  );
}

function Opened({ item }: { item: Item }) {
  const [params, setParams] = useSearchParams();
  const { editable } = useGraph();
  const shared = { item, onClose: () => setParams({}, { replace: true }) };
  const number = (name: string) =>
    /^\d+$/.test(params.get(name) ?? "") ? Number(params.get(name)) : undefined;
  const [type, run, position] = [params.get("add") ?? "", number("run"), number("edit") ?? -1];
  if (editable && Object.hasOwn(TYPES, type)) {
    const initial = { ...BLANK, type: type as CheckType, columns: params.getAll("column") };
    return <CheckDialog {...shared} initial={initial} />;
  }
  if (editable && position >= 0) return <Editing key={position} {...shared} position={position} />;
  return run ? <RunDialog key={run} {...shared} run={run} position={number("check")} /> : null;
}

/** It keeps to the check that was opened, whatever others do to the list. */
function Editing({ position, ...shared }: { item: Item; position: number; onClose: () => void }) {
  const [check] = useState(shared.item.checks[position]);
  return check && <CheckDialog {...shared} check={check} initial={draftOf(check)} />;
}
