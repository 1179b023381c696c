import { Paper } from "@mantine/core";
import {
  CartesianGrid,
  ReferenceLine,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import type { Schemas } from "../api/types";
import { quantity } from "./words";

type Point = Schemas["ResidualPoint"];

const TEXT = { fill: "var(--muted)", fontSize: 12 };
const AXIS = {
  type: "number" as const,
  domain: ["auto", "auto"],
  stroke: "var(--line-strong)",
  tick: TEXT,
  tickFormatter: quantity,
};

export function ResidualPlot({ target, points }: { target: string; points: Point[] }) {
  return (
    <ResponsiveContainer height={280} initialDimension={{ width: 460, height: 280 }}>
      <ScatterChart margin={{ top: 8, right: 20 }} aria-label={`Residuals of ${target}`}>
        <CartesianGrid stroke="var(--line)" />
        <XAxis
          {...AXIS}
          dataKey="predicted"
          height={44}
          label={{ ...TEXT, value: `Predicted ${target}`, position: "insideBottom" }}
        />
        <YAxis
          {...AXIS}
          dataKey="residual"
          width={76}
          label={{
            ...TEXT,
            value: "Actual − predicted",
            angle: -90,
            position: "insideLeft",
            textAnchor: "middle",
          }}
        />
        <ReferenceLine y={0} stroke="var(--muted)" ifOverflow="extendDomain" />
        <Tooltip
          isAnimationActive={false}
          cursor={false}
          content={({ payload }) => {
            const point: Point | undefined = payload?.[0]?.payload;
            return (
              point && (
                <Paper withBorder shadow="md" px="sm" py={6} fz="xs">
                  Actual <b>{quantity(point.actual)}</b>, predicted{" "}
                  <b>{quantity(point.predicted)}</b>
                </Paper>
              )
            );
          }}
        />
        <Scatter
          isAnimationActive={false}
          data={points.map((each) => ({ ...each, residual: each.actual - each.predicted }))}
          shape={({ cx, cy }: { cx?: number; cy?: number }) => (
            <circle {...{ cx, cy }} r={3.5} fill="var(--learning)" fillOpacity={0.5} />
          )}
        />
      </ScatterChart>
    </ResponsiveContainer>
  );
}
