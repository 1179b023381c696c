/** Imported late, so that the chart library loads with the first chart. */
import { Paper } from "@mantine/core";
import {
  Bar,
  BarChart,
  CartesianGrid,
  Line,
  LineChart,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import type { Column, Schemas } from "../api/types";
import { valueLabel } from "../partitions/ids";
import { isNumeric } from "../recipes/form";
import { count } from "../shell/format";
import { type Chart, measureLabel } from "./charts";

type Point = Schemas["ChartPoint"];

interface Props {
  chart: Chart;
  across: Column;
  points: Point[];
}

const DAY = 86_400_000;
const AXIS = { stroke: "var(--line-strong)", tick: { fill: "var(--muted)", fontSize: 12 } };
const MARGIN = { top: 8, right: 36, bottom: 0, left: 0 };

function ticks(useGrouping: "always" | "min2") {
  const grouped = new Intl.NumberFormat("en", { maximumSignificantDigits: 15, useGrouping });
  return (value: number) => {
    const size = Math.abs(value);
    return size && (size >= 1e15 || size < 1e-6) ? value.toExponential() : grouped.format(value);
  };
}

/** A number of four digits on the X axis may be a year. */
const [upTick, acrossTick] = [ticks("always"), ticks("min2")];

const label = (x: string | null) => (x === null ? "(no value)" : valueLabel(x));
const shortened = (text: string) => (text.length > 20 ? `${text.slice(0, 19)}…` : text);

/** Ticks stand at points, or on a scatter chart at whole days, so that a date is where it says. */
function timeAxis({ chart, across, points }: Props) {
  const places = points.map((each) => each.across ?? 0);
  const [low, high] = [Math.min(...places), Math.max(...places)];
  const clock = across.type === "time";
  const days = !clock && (high - low > 6 * DAY || places.every((each) => each % DAY === 0));
  const unit = days ? DAY : 1000;
  const step = unit * Math.max(1, Math.ceil((high - low) / unit / 7));
  const even = Array.from({ length: 8 }, (_, at) => Math.ceil(low / unit) * unit + at * step);
  const onPoints = chart.type === "line" && (!days || places.every((each) => each % DAY === 0));
  return {
    domain: [low, high],
    ticks: onPoints ? [...new Set(places)] : even.filter((each) => each <= high),
    tickFormatter(value: number) {
      const [day, time = ""] = new Date(value).toJSON()?.split(/[T.]/) ?? [""];
      return clock ? time : days ? `${day}` : `${day} ${time}`;
    },
  };
}

export function Drawing(props: Props) {
  const { chart, across, points } = props;
  const tooltip = (
    <Tooltip
      isAnimationActive={false}
      filterNull={false}
      cursor={chart.type === "bar" ? { fill: "var(--subtle)" } : { stroke: "var(--line-strong)" }}
      content={({ payload }) => {
        const point: Point | undefined = payload?.[0]?.payload;
        if (!point) return null;
        return (
          <Paper withBorder shadow="md" px="sm" py={6} fz="xs" maw={360} className="message">
            <div>
              {chart.x}: <b>{label(point.x)}</b>
            </div>
            <div>
              {measureLabel(chart)}: <b>{label(point.y)}</b>
            </div>
            {chart.type !== "scatter" && chart.y && (
              <div className="muted">{count(point.rows, "row")}</div>
            )}
          </Paper>
        );
      }}
    />
  );
  const grid = <CartesianGrid stroke="var(--line)" vertical={chart.type === "scatter"} />;
  const heights = points.map((each) => each.up ?? 0);
  const [falls, rises] = [Math.min(...heights) < 0, heights.some((each) => each >= 0)];
  const up = (
    <YAxis
      {...AXIS}
      type="number"
      dataKey="up"
      width="auto"
      allowDecimals={chart.y !== null}
      domain={chart.type === "bar" ? [falls ? "auto" : 0, rises ? "auto" : 0] : ["auto", "auto"]}
      tickFormatter={upTick}
    />
  );
  const still = { isAnimationActive: false, fill: "var(--accent)" };

  function drawn() {
    const labels = points.map((each) => shortened(label(each.x)));
    const byLabel = (index: number) => labels[index] ?? "";
    if (chart.type === "bar") {
      const longest = Math.max(...labels.map((each) => each.length));
      const slanted = longest * labels.length > 100;
      return (
        <BarChart data={points} margin={MARGIN}>
          {grid}
          <XAxis
            {...AXIS}
            {...(slanted && { angle: -40, textAnchor: "end", height: 24 + 5 * longest })}
            interval={0}
            padding={{ left: slanted ? 40 : 0 }}
            tickFormatter={byLabel}
          />
          {up}
          {tooltip}
          <Bar {...still} dataKey="up" maxBarSize={72} radius={[3, 3, 0, 0]} />
        </BarChart>
      );
    }
    const scale = isNumeric(across)
      ? {
          domain: ["auto", "auto"],
          tickFormatter: acrossTick,
          allowDecimals: across.type !== "integer",
        }
      : timeAxis(props);
    const axis =
      points[0]?.across === null ? (
        <XAxis {...AXIS} tickFormatter={byLabel} minTickGap={20} />
      ) : (
        <XAxis {...AXIS} {...scale} type="number" dataKey="across" minTickGap={40} />
      );
    if (chart.type === "line") {
      return (
        <LineChart data={points} margin={MARGIN}>
          {grid}
          {axis}
          {up}
          {tooltip}
          <Line
            {...still}
            dataKey="up"
            stroke="var(--accent)"
            strokeWidth={1.5}
            dot={{ r: points.length > 100 ? 1 : 2.5 }}
          />
        </LineChart>
      );
    }
    return (
      <ScatterChart margin={MARGIN}>
        {grid}
        {axis}
        {up}
        {tooltip}
        <Scatter
          {...still}
          data={points}
          shape={({ cx, cy }: { cx?: number; cy?: number }) => (
            <circle {...{ cx, cy }} r={3.5} fill="var(--accent)" fillOpacity={0.5} />
          )}
        />
      </ScatterChart>
    );
  }

  return (
    <div className="drawing">
      <ResponsiveContainer initialDimension={{ width: 600, height: 300 }}>
        {drawn()}
      </ResponsiveContainer>
    </div>
  );
}
