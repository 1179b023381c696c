/** Loaded with the first history, as it imports the chart library. */
import { Paper, SimpleGrid } from "@mantine/core";
import {
  Bar,
  BarChart,
  CartesianGrid,
  Legend,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import type { Schemas } from "../api/types";
import { idLabel } from "../partitions/ids";
import { formatNumber, when } from "../shell/format";

type Series = [name: string, color: string];

const AXIS = { stroke: "var(--line-strong)", tick: { fill: "var(--muted)", fontSize: 11 } };
const TIP = { background: "var(--surface)", borderColor: "var(--line)", borderRadius: 8 };

/** `runs` are the newest first. */
export function HistoryCharts({ runs }: { runs: Schemas["DataCheckRunInfo"][] }) {
  const points = [...runs].reverse().map((run) => ({
    label: [when(run.created_at), run.partition && idLabel(run.partition)]
      .filter(Boolean)
      .join(" · "),
    [run.published ? "Published" : "Not published"]: run.rows,
    Passed: run.results.length - run.errors - run.warnings,
    Warnings: run.warnings,
    Errors: run.errors,
  }));
  const chart = (title: string, series: Series[]) => (
    <Paper component="figure" aria-label={title} withBorder radius="lg" p="sm" m={0}>
      <figcaption className="caption">{title}</figcaption>
      <ResponsiveContainer height={160} initialDimension={{ width: 480, height: 160 }}>
        <BarChart data={points} margin={{ top: 10, right: 12, bottom: 0, left: 0 }}>
          <CartesianGrid vertical={false} stroke="var(--subtle)" />
          <XAxis
            {...AXIS}
            tickFormatter={(at: number) => points[at]?.label ?? ""}
            minTickGap={30}
          />
          <YAxis {...AXIS} width="auto" allowDecimals={false} tickFormatter={formatNumber} />
          <Tooltip
            contentStyle={TIP}
            separator=": "
            cursor={{ fill: "var(--subtle)" }}
            labelFormatter={(at) => points[Number(at)]?.label}
            isAnimationActive={false}
          />
          <Legend iconSize={9} itemSorter={null} wrapperStyle={{ fontSize: 12 }} />
          {series.map(([name, color]) => (
            <Bar
              key={name}
              dataKey={name}
              stackId="all"
              fill={`var(--${color})`}
              maxBarSize={28}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </ResponsiveContainer>
    </Paper>
  );
  return (
    <SimpleGrid cols={2}>
      {chart("Rows", [
        ["Published", "accent"],
        ["Not published", "bad"],
      ])}
      {chart("Results", [
        ["Passed", "good"],
        ["Warnings", "visual"],
        ["Errors", "bad"],
      ])}
    </SimpleGrid>
  );
}
