import { Group, Loader, SegmentedControl, Select, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useRef } from "react";
import { useConnections } from "../../administration/connections";
import { api, ok } from "../../api/client";
import type { Item, SqlSource } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { TargetDimensions } from "../../recipes/form";
import { count } from "../../shell/format";
import { Notice } from "../../shell/Notice";
import { fullName, lacking, useTables } from "./draft";

const StatementField = lazy(() => import("./StatementField"));

interface Props {
  source: SqlSource;
  onChange: (source: SqlSource) => void;
}

const keyOf = ({ namespace, table }: Pick<SqlSource, "namespace" | "table">) =>
  JSON.stringify({ namespace, table });

export function DatabaseFields({ source, onChange, queryError }: Props & { queryError?: string }) {
  const { connections, named } = useConnections();
  const names = connections?.map((each) => each.name) ?? [];
  const known = named(source.connection)?.name;
  const tables = useTables((useGraph().editable && known) || "");
  const choices = new Map(source.table ? [[keyOf(source), fullName(source)]] : []);
  for (const { namespace, name: table, view } of tables.data ?? []) {
    const label = fullName({ namespace, table });
    choices.set(keyOf({ namespace, table }), view ? `${label} (view)` : label);
  }

  // So that looking at the other way loses nothing.
  const aside = useRef<Partial<SqlSource>>({});
  function chooseWay(way: string) {
    const { table, namespace, query } = source;
    const none = { table: null, namespace: null, query: way === "query" ? "" : null };
    onChange({ ...source, ...none, ...aside.current });
    aside.current = way === "query" ? { table, namespace } : { query };
  }

  return (
    <>
      {connections?.length === 0 && (
        <Notice tone="info">
          There is no connection yet. An administrator adds one under Connections, in the account
          menu.
        </Notice>
      )}
      <Group gap="xs" align="start" grow>
        <Select
          label="Connection"
          placeholder="Choose one"
          data={known || !source.connection ? names : [...names, source.connection]}
          value={known ?? (source.connection || null)}
          allowDeselect={false}
          error={
            connections && source.connection && !known && "There is no connection of this name."
          }
          onChange={(connection) => onChange({ ...source, connection: connection ?? "" })}
        />
        <SegmentedControl
          aria-label="What to read"
          mt={23}
          data={[
            { value: "table", label: "A table" },
            { value: "query", label: "A query" },
          ]}
          value={source.query === null ? "table" : "query"}
          onChange={chooseWay}
        />
      </Group>
      {source.query === null ? (
        <Select
          label="Table"
          placeholder={tables.data ? `Search ${count(tables.data.length, "table")}` : undefined}
          searchable
          limit={300}
          nothingFoundMessage={tables.isLoading ? "Asking the database…" : "No such table"}
          disabled={!source.connection}
          data={[...choices].map(([value, label]) => ({ value, label }))}
          value={source.table ? keyOf(source) : null}
          allowDeselect={false}
          rightSection={tables.isLoading ? <Loader size={14} /> : undefined}
          error={tables.error?.message}
          onChange={(key) => key && onChange({ ...source, ...JSON.parse(key) })}
        />
      ) : (
        <Suspense>
          <StatementField
            label="Query"
            placeholder="select … from …, in the database's own SQL"
            height="88px"
            value={source.query}
            tables={tables.data?.filter((each) => !each.namespace).map((each) => each.name) ?? []}
            error={queryError}
            onChange={(query) => onChange({ ...source, query })}
          />
        </Suspense>
      )}
    </>
  );
}

interface ProbeProps extends Props {
  item?: string;
  partitioning?: Item["partitioning"];
}

export function ProbeField({ source, onChange, item, partitioning }: ProbeProps) {
  const { key, editable } = useGraph();
  const body = { source, item, partitioning };
  const { data, error, isLoading } = useQuery({
    queryKey: ["probe", key, body],
    queryFn: () =>
      ok(api.POST("/api/v1/projects/{key}/probe-preview/", { params: { path: { key } }, body })),
    enabled: editable && !!source.probe && !lacking(source),
    gcTime: 0,
  });
  const [first] = data?.rows ?? [];
  const result = first?.map((cell) => cell ?? "null").join(", ") ?? "no rows";
  const dimension = partitioning?.dimensions[0];
  return (
    <div>
      <Suspense>
        <TargetDimensions value={partitioning?.dimensions ?? []}>
          <StatementField
            label="Probe"
            placeholder={`select max(updated_at), count(*) from ${fullName(source) || "…"}`}
            height="52px"
            value={source.probe ?? ""}
            tables={source.table ? [source.table] : []}
            error={error?.message}
            onChange={(text) => onChange({ ...source, probe: text.trim() ? text : null })}
          />
        </TargetDimensions>
      </Suspense>
      <Text size="xs" mt={4} lineClamp={2} role="status">
        {isLoading && "Running…"}
        {data && `Gives ${result}`}
        {data && data.rows.length > 1 && ` and ${count(data.rows.length - 1, "more row")}`}
        {data?.partition && ` for ${data.partition}`}
      </Text>
      <Text size="xs" c="dimmed" mt={2}>
        Optional. When its result changes, what was built from this dataset is outdated. Without
        one, changes in the database go unnoticed until a build is forced.
        {dimension &&
          ` With \${partition.${dimension.name}} in it, it runs for each partition, and gets that one's id as text.`}
      </Text>
    </div>
  );
}
