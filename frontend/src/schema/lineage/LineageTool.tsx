import "./lineage.css";
import { Group, Select, Text } from "@mantine/core";
import { skipToken, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearchParams } from "react-router";
import { api, ok } from "../../api/client";
import { keys } from "../../api/queryClient";
import { useGraph } from "../../flow/queries";
import { ColumnSelect, WIDE_LIST } from "../../recipes/form";
import { ErrorNotice, Notice } from "../../shell/Notice";
import { Waiting } from "../../shell/Placeholder";
import { ToolPanel } from "../ToolPanel";
import { tracePath } from "./entry";
import { LinkList } from "./LinkList";
import { useTraceOnCanvas } from "./useTraceOnCanvas";

function useLineage(item: string | undefined, column: string | undefined) {
  const { key } = useGraph();
  const route = "/api/v1/projects/{key}/items/{item}/lineage/";
  return useQuery({
    queryKey: keys.derived(key, "lineage", item, column),
    queryFn:
      item && column
        ? () => ok(api.GET(route, { params: { path: { key, item }, query: { column } } }))
        : skipToken,
  });
}

export function LineageTool() {
  const { key, datasets } = useGraph();
  const navigate = useNavigate();
  const [search] = useSearchParams();
  const [id, asked] = [search.get("dataset"), search.get("column")];
  const item = datasets.find((each) => each.id === id);
  const column = item?.schema?.find(({ name }) => name === asked)?.name;
  const { data, error } = useLineage(item?.id, column);
  const lineage = error ? undefined : data;
  useTraceOnCanvas(lineage);

  function chooseDataset(next: string | null) {
    const schema = datasets.find((each) => each.id === next)?.schema;
    if (next) navigate(tracePath(key, next, schema?.find(({ name }) => name === asked)?.name));
  }

  return (
    <ToolPanel title="Column lineage" subtitle="Where a column comes from, and all that uses it">
      <Group gap={8} wrap="nowrap" grow>
        <Select
          label="Dataset"
          placeholder="Choose"
          searchable
          limit={200}
          nothingFoundMessage="No such dataset"
          comboboxProps={WIDE_LIST}
          data={datasets.map((each) => ({ value: each.id, label: each.name }))}
          value={item?.id ?? null}
          onChange={chooseDataset}
          onFocus={(event) => event.target.select()}
        />
        <ColumnSelect
          key={item?.id}
          label="Column"
          placeholder="Choose"
          disabled={!item?.schema}
          autoFocus={!asked}
          columns={item?.schema ?? []}
          value={column ?? null}
          onChange={(name) => item && navigate(tracePath(key, item.id, name))}
        />
      </Group>
      {id && !item ? (
        <Notice tone="warning">This dataset is no longer in the Flow. Choose another.</Notice>
      ) : item && !item.schema ? (
        <Notice tone="warning">{item.name} has no schema yet, and so no column to trace.</Notice>
      ) : item && asked && !column ? (
        <Notice tone="warning">
          {item.name} has no column "{asked}". Choose another.
        </Notice>
      ) : !column ? (
        <Text size="sm" c="dimmed">
          Choose a column, and the canvas shows its way through the Flow.
        </Text>
      ) : lineage ? (
        <div key={`${id} ${column}`} className="lineage-lists">
          <LinkList
            title="Comes from"
            lineage={lineage}
            side="comes_from"
            empty={item?.source ? "It is read from this dataset's source." : "No recipe builds it."}
          />
          <LinkList title="Used by" lineage={lineage} side="used_by" empty="No recipe uses it." />
        </div>
      ) : error ? (
        <ErrorNotice error={error} />
      ) : (
        <Waiting />
      )}
    </ToolPanel>
  );
}
