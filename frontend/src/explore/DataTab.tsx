import { Anchor, Button, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { IDatasource } from "ag-grid-community";
import { Play, SearchX, Table2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link, useSearchParams } from "react-router";
import { openDialog } from "../actions/Dialogs";
import { ApiError, api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { operations } from "../api/schema";
import type { Item } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { Notice } from "../shell/Notice";
import { notifyError } from "../shell/notify";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { Grid } from "./Grid";
import { PartitionBar } from "./PartitionBar";
import type { useViewed } from "./useViewed";

const BLOCK = 200;

function fetchRows(
  key: string,
  item: string,
  query: operations["get_rows"]["parameters"]["query"],
) {
  const params = { path: { key, item }, query: { limit: BLOCK, ...query } };
  return ok(api.GET("/api/v1/projects/{key}/items/{item}/rows/", { params }));
}

export function DataTab({ item, viewed }: { item: Item; viewed: ReturnType<typeof useViewed> }) {
  const { key, parents } = useGraph();
  const version = Number(useSearchParams()[0].get("version")) || undefined;
  const status = useStatuses()?.[item.id];
  const unbuilt = !version && !item.source && status && !status.version;
  const partitions = version ? undefined : viewed.spec;
  const noneFound = !!partitions && viewed.found?.length === 0;
  const { data: first, error } = useQuery({
    queryKey: keys.derived(key, "rows", item.id, version, partitions),
    queryFn: async () => {
      const page = await fetchRows(key, item.id, { version, partitions });
      // Reading a source is what counts its rows.
      if (item.source) refresh(keys.derived(key, "states"));
      return page;
    },
    enabled: !!status && !unbuilt && viewed.ready && !noneFound && status.state !== "broken",
    gcTime: 0,
  });

  const datasource = useMemo(
    (): IDatasource => ({
      async getRows({ startRow: offset, sortModel: [by], successCallback, failCallback }) {
        if (!first) return failCallback();
        try {
          const sort = by && first.columns[Number(by.colId)]?.name;
          const query = { offset, sort, descending: by?.sort === "desc", version, partitions };
          const page = offset || by ? await fetchRows(key, item.id, query) : first;
          // Rows of two versions must never stand in one grid.
          if (page.version !== first.version) refresh(keys.derived(key));
          else successCallback(page.rows, page.total);
        } catch (failure) {
          notifyError(failure as Error);
          failCallback();
        }
      },
    }),
    [key, item.id, version, partitions, first],
  );

  if (unbuilt) {
    const buildable = parents.has(item.id);
    return (
      <Placeholder
        icon={Table2}
        title={`${item.name} is not built`}
        text={
          status.state === "failed" || !buildable ? status.explanation : "Build it to see its rows."
        }
      >
        {buildable && (
          <Button
            leftSection={<Play size={15} />}
            onClick={() => openDialog({ kind: "build", request: { targets: [item.id] } })}
          >
            Build it now…
          </Button>
        )}
      </Placeholder>
    );
  }
  const badSpec = error instanceof ApiError && error.field === "partitions" ? error.message : "";
  const withBar = (content: ReactNode) => (
    <>
      {item.partitioning && !version && (
        <PartitionBar item={item} viewed={viewed} rows={first?.total} error={badSpec} />
      )}
      {content}
    </>
  );
  if (noneFound || badSpec) {
    return withBar(
      <Placeholder
        icon={SearchX}
        title="No partition with data matches"
        text="Choose other partitions, or all of them."
      />,
    );
  }
  if (error || status?.state === "broken") {
    return withBar(
      <Placeholder
        title={`${item.name} cannot be read`}
        text={error?.message ?? status?.explanation}
      >
        {item.source && (
          <Button component={Link} to={paths.dataset(key, item.id, "settings")} variant="default">
            Open its settings
          </Button>
        )}
      </Placeholder>,
    );
  }
  if (!first) return withBar(<Waiting />);
  return withBar(
    <>
      <Stack gap={8} className="notices">
        {version ? (
          <Notice tone="info">
            This is an earlier version, as it was stored.{" "}
            <Anchor component={Link} to={paths.dataset(key, item.id)} inherit underline="always">
              Show the current data
            </Anchor>
          </Notice>
        ) : (
          <StatusNotice node={item} onlyTrouble />
        )}
        {first.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
      </Stack>
      <Grid
        key={JSON.stringify([first.version, first.total, first.columns, partitions])}
        columns={first.columns}
        sample={first.rows}
        total={first.total}
        rowModelType="infinite"
        datasource={datasource}
        cacheBlockSize={BLOCK}
        maxBlocksInCache={50}
        blockLoadDebounceMillis={40}
      />
    </>,
  );
}
