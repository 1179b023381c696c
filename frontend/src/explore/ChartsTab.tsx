import { Group, SegmentedControl, Select, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useSearchParams } from "react-router";
import { api, ok } from "../api/client";
import { useGraph } from "../flow/queries";
import { ColumnSelect, isNumeric, options } from "../recipes/form";
import { Notice } from "../shell/Notice";
import { Placeholder, Waiting } from "../shell/Placeholder";
import {
  AGGREGATES,
  acrossChoices,
  chartOf,
  isDated,
  KINDS,
  measureLabel,
  PERIODS,
} from "./charts";
import { ExploredRows } from "./ExploredRows";
import type { Explored, Found } from "./useExplored";
import { useSetParams } from "./useUrl";

const Drawing = lazy(async () => ({ default: (await import("./Drawing")).Drawing }));

export function ChartsTab({ explored }: { explored: Explored }) {
  return (
    <ExploredRows explored={explored}>
      {(found) => (
        <Charted key={JSON.stringify(found.columns)} item={explored.item.id} found={found} />
      )}
    </ExploredRows>
  );
}

function Charted({ item, found }: { item: string; found: Found }) {
  const { key } = useGraph();
  const setParams = useSetParams();
  const { columns, question, stamp } = found;
  // The first choices stay as the filter changes.
  const [sample] = useState(found.rows);
  const chart = chartOf(useSearchParams()[0], columns, sample);
  const { type, x, y, aggregate, period } = chart;
  const set = (changes: Record<string, string | null>) =>
    setParams({ chart: type, x, y, aggregate, period, ...changes });
  const complete = x !== "" && y !== "";
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["chart", stamp, question, chart],
    queryFn: async () => {
      const request = { params: { path: { key, item } }, body: { ...question, chart } };
      const answer = await ok(api.POST("/api/v1/projects/{key}/items/{item}/chart/", request));
      return { ...answer, chart, across: columns.find((each) => each.name === x) };
    },
    enabled: complete,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const misfit = (field: string) => !isPlaceholderData && data?.problem?.field === `chart.${field}`;
  const field = { size: "xs", w: 180, flex: "none" } as const;

  function drawing() {
    if (!complete) {
      const needs = x ? "a column of numbers" : "a column of numbers, dates or times";
      return (
        <Placeholder
          icon={ChartColumn}
          title={`This chart needs ${needs}`}
          text="This dataset has none. A bar chart can count the rows of any column."
        />
      );
    }
    const problem = error ?? data?.problem;
    if (problem) return <Placeholder title="This chart cannot be drawn" text={problem.message} />;
    if (!data?.across) return <Waiting />;
    const title = `${measureLabel(data.chart)} by ${data.chart.x}`;
    return (
      <figure className="fill chart explored" aria-label={title} aria-busy={isPlaceholderData}>
        <Text component="figcaption" fw={600} className="ellipsis" flex="none">
          {title}
        </Text>
        {data.notes.length > 0 && <Notice tone="info">{data.notes.join(" ")}</Notice>}
        {data.points.some((each) => each.up !== null) ? (
          <Suspense fallback={<Waiting />}>
            <Drawing chart={data.chart} across={data.across} points={data.points} />
          </Suspense>
        ) : (
          <Placeholder icon={ChartColumn} title="Nothing to draw" text="No row has these values." />
        )}
      </figure>
    );
  }

  return (
    <div className="fill">
      <Group gap="sm" align="end" px={18} pt={10} flex="none">
        <SegmentedControl
          aria-label="Kind of chart"
          size="xs"
          data={options(KINDS)}
          value={type}
          onChange={(next) =>
            setParams({ chart: next, x: null, y: null, aggregate: null, period: null })
          }
        />
        <ColumnSelect
          {...field}
          label={type === "bar" ? "A bar for each" : "X axis"}
          columns={acrossChoices(columns, type)}
          value={x}
          error={misfit("x")}
          onChange={(name) => set({ x: name })}
        />
        {type !== "scatter" && isDated(columns.find((each) => each.name === x)) && (
          <Select
            {...field}
            w={130}
            label="Group by"
            data={options({ none: type === "bar" ? "Value" : "Automatic", ...PERIODS })}
            value={period ?? "none"}
            onChange={(next) => set({ period: next === "none" ? null : next })}
          />
        )}
        {type !== "scatter" && (
          <Select
            {...field}
            w={150}
            label="Show"
            data={options(AGGREGATES)}
            value={aggregate}
            onChange={(next) => set({ aggregate: next })}
          />
        )}
        {y !== null && (
          <ColumnSelect
            {...field}
            label={type === "scatter" ? "Y axis" : "Of"}
            columns={columns.filter(isNumeric)}
            value={y}
            error={misfit("y")}
            onChange={(name) => set({ y: name })}
          />
        )}
      </Group>
      {drawing()}
    </div>
  );
}
