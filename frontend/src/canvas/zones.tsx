import "./zones.css";
import { Loader, UnstyledButton } from "@mantine/core";
import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Check, ChevronDown, ChevronRight, CircleDashed, RefreshCw, X } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { collapse } from "../actions/viewing";
import type { Zone } from "../api/types";
import { countKinds } from "../flow/appearance";
import { labelOf } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { count, formatNumber } from "../shell/format";
import { NodeMark } from "./marks";
import { useCanvas } from "./store";

export type ZoneNode = Node<{ node: Zone; tint: number; members: string[] }, "zone" | "collapsed">;

function ZoneTitle({ zone, collapsed }: { zone: Zone; collapsed: boolean }) {
  const graph = useGraph();
  const Icon = collapsed ? ChevronRight : ChevronDown;
  return (
    <div className="zone-title">
      <UnstyledButton
        className="nodrag"
        aria-label={`${collapsed ? "Expand" : "Collapse"} ${labelOf(zone)}`}
        onClick={(event) => {
          event.stopPropagation();
          collapse(graph, [zone.id], !collapsed);
        }}
      >
        <Icon size={15} />
      </UnstyledButton>
      <b className="ellipsis">{labelOf(zone)}</b>
    </div>
  );
}

export function ZoneFrame({ data: { node, tint } }: NodeProps<ZoneNode>) {
  return (
    <div className="zone" data-tint={tint % 4}>
      <ZoneTitle zone={node} collapsed={false} />
    </div>
  );
}

/** The worst first. */
const STATES = [
  { state: "failed", words: "failed", icon: X, color: "bad" },
  { state: "broken", words: "broken", icon: X, color: "bad" },
  { state: "outdated", words: "outdated", icon: RefreshCw, color: "warn" },
  { state: "never_built", words: "not built", icon: CircleDashed, color: "muted" },
  { state: "up_to_date", words: "up to date", icon: Check, color: "good" },
];

export function CollapsedZone({ id, data: { node, tint, members } }: NodeProps<ZoneNode>) {
  const graph = useGraph();
  const items = members.filter((each) => graph.items.has(each));
  const counts = useCanvas(
    useShallow(({ statuses }) =>
      STATES.map(({ state }) => {
        const counted = state === "broken" ? members : items;
        return counted.filter((each) => statuses[each]?.state === state).length;
      }),
    ),
  );
  const running = useCanvas(
    useShallow(({ work }) => items.filter((each) => work[each]?.state === "running")),
  );
  const waiting = useCanvas(({ work }) => items.filter((each) => work[each]).length);
  const planned = useCanvas(({ planned }) =>
    planned ? members.some((each) => planned.has(each)) : undefined,
  );
  const lit = useCanvas(({ lit, planned }) =>
    lit && !planned ? [id, ...members].some((each) => lit.has(each)) : undefined,
  );
  const [first] = running;
  const work = first
    ? `building ${running.length > 1 ? count(running.length, "dataset") : graph.nameOf(first)}`
    : waiting > 0 && `${formatNumber(waiting)} waiting`;
  return (
    <div className="zone collapsed" data-tint={tint % 4} data-planned={planned} data-lit={lit}>
      <NodeMark ids={members} />
      <ZoneTitle zone={node} collapsed />
      <div className="zone-summary">
        {work ? (
          <span className="working">
            <Loader size={11} color="currentColor" />
            <span className="ellipsis">{work}</span>
          </span>
        ) : (
          <span className="muted">
            {countKinds(members.flatMap((each) => graph.node(each) ?? [])).join(", ")}
          </span>
        )}
        <div>
          {STATES.map(
            ({ words, icon: Icon, color }, index) =>
              !!counts[index] && (
                <span key={words} style={{ color: `var(--${color})` }}>
                  <Icon size={12} strokeWidth={2.5} />
                  {formatNumber(counts[index])} {words}
                </span>
              ),
          )}
        </div>
      </div>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}
