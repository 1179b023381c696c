import { type Edge, type EdgeProps, getBezierPath } from "@xyflow/react";
import { memo } from "react";
import { useCanvas } from "./store";

export type ArrowEdge = Edge<{ recipe: string }, "arrow">;

const HEAD = 7;

/** It moves while its recipe runs. */
function Arrow({ data, sourceX, targetX, ...props }: EdgeProps<ArrowEdge>) {
  const recipe = data?.recipe ?? "";
  const running = useCanvas((canvas) => canvas.work[recipe]?.state === "running");
  const planned = useCanvas((canvas) => canvas.planned?.has(recipe));
  const tip = targetX - 5;
  const [path] = getBezierPath({ ...props, sourceX: sourceX + 4, targetX: tip - HEAD });
  return (
    <g className="arrow" data-running={running || undefined} data-planned={planned}>
      <path d={path} className="line" />
      <path d={`M${tip},${props.targetY}l-${HEAD},-4v8z`} className="head" />
    </g>
  );
}

export const edgeTypes = { arrow: memo(Arrow) };
