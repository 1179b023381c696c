import { type Edge, type EdgeProps, getBezierPath } from "@xyflow/react";
import { memo } from "react";
import { arrowLit, useCanvas } from "./store";

export interface Link {
  recipe: string;
  /** One of its inputs or outputs. */
  item: string;
}

/** It stands for several links where it ends at a collapsed zone. */
export type ArrowEdge = Edge<{ links: Link[] }, "arrow">;

const HEAD = 7;

/** It moves while its recipe runs. */
function Arrow({ data, sourceX, targetX, ...props }: EdgeProps<ArrowEdge>) {
  const links = data?.links ?? [];
  const running = useCanvas(({ work }) =>
    links.some(({ recipe }) => work[recipe]?.state === "running"),
  );
  const planned = useCanvas(({ planned }) =>
    planned ? links.some(({ recipe }) => planned.has(recipe)) : undefined,
  );
  const lit = useCanvas((canvas) => arrowLit(canvas, links));
  const tip = targetX - 5;
  const [path] = getBezierPath({ ...props, sourceX: sourceX + 4, targetX: tip - HEAD });
  return (
    <g className="arrow" data-running={running || undefined} data-planned={planned} data-lit={lit}>
      <path d={path} className="reach" />
      <path d={path} className="line" />
      <path d={`M${tip},${props.targetY}l-${HEAD},-4v8z`} className="head" />
    </g>
  );
}

export const edgeTypes = { arrow: memo(Arrow) };
