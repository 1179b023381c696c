import { Tooltip } from "@mantine/core";
import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import {
  Check,
  Columns3,
  Lock,
  type LucideIcon,
  Plus,
  RefreshCw,
  TriangleAlert,
  X,
} from "lucide-react";
import { type CSSProperties, memo } from "react";
import type { Item, Recipe, Status } from "../api/types";
import { LOOKS, standingText } from "../checks/standing";
import { appearance, REBUILD } from "../flow/appearance";
import { amount } from "../folders/files";
import { useLive } from "../live/store";
import { troubleIn } from "../partitions/states";
import { breakingAtUnderscores } from "../shell/breaking";
import { count, formatNumber, shortRows } from "../shell/format";
import { NodeMark } from "./marks";
import { isHollow, percentOf, useCanvas } from "./store";
import { CollapsedZone, ZoneFrame, type ZoneNode } from "./zones";

export type ItemNode = Node<{ node: Item }, "item">;
export type RecipeNode = Node<{ node: Recipe }, "recipe">;
export type CanvasNode = ItemNode | RecipeNode | ZoneNode;

function useNode(id: string) {
  const status = useCanvas((canvas) => canvas.statuses[id]);
  const work = useCanvas((canvas) => canvas.work[id]?.state);
  const activity = useCanvas((canvas) => canvas.work[id]?.activity);
  const ended = useCanvas((canvas) => canvas.work[id]?.tally.ended ?? 0);
  const total = useCanvas((canvas) => canvas.work[id]?.tally.total ?? 1);
  const ofActivity = useLive((live) => (activity && live.percents[activity]) || 0);
  const percent = percentOf({ ended, total }, ofActivity);
  const progress = total > 1 ? `${formatNumber(ended)} of ${formatNumber(total)}` : `${percent}%`;
  const planned = useCanvas((canvas) => canvas.planned?.has(id));
  const lit = useCanvas((canvas) => (canvas.planned ? undefined : canvas.lit?.has(id)));
  return { status, work, percent, progress, planned, lit };
}

const handles = (
  <>
    <Handle type="target" position={Position.Left} isConnectable={false} />
    <Handle type="source" position={Position.Right} isConnectable={false} />
  </>
);

/** An item's. */
const handlesWithPort = (
  <>
    <Handle type="target" position={Position.Left} isConnectable={false} />
    <Handle type="source" position={Position.Right} isConnectableEnd={false}>
      <span className="port" title="Drag to empty space or to a recipe">
        <Plus size={12} strokeWidth={3} />
      </span>
    </Handle>
  </>
);

function Badge(props: { icon: LucideIcon; color: string; label: string; corner?: string }) {
  return (
    <Tooltip label={props.label} openDelay={80}>
      <span
        className={`badge ${props.corner ?? ""}`}
        style={{ background: `var(--${props.color})` }}
        role="img"
        aria-label={props.label}
      >
        <props.icon size={11} strokeWidth={3} />
      </span>
    </Tooltip>
  );
}

function StateBadge({ status }: { status?: Status }) {
  switch (status?.state) {
    case "up_to_date":
      return <Badge icon={Check} color="good" label="Up to date" />;
    case "outdated":
      return <Badge icon={RefreshCw} color="warn" label={`Outdated: ${status.explanation}`} />;
    case "virtual":
      return (
        status.reason && (
          <Badge
            icon={RefreshCw}
            color="warn"
            label={`What it reads needs a build: ${status.explanation}`}
          />
        )
      );
    case "failed":
      return <Badge icon={X} color="bad" label={`Failed: ${status.explanation}`} />;
    case "broken":
      return <Badge icon={TriangleAlert} color="bad" label={`Broken: ${status.explanation}`} />;
    default:
      return null;
  }
}

const CAPTIONS: Partial<Record<Status["state"], string>> = {
  never_built: "not built",
  outdated: "outdated",
  failed: "failed",
  broken: "cannot be read",
};

function caption(item: Item, status?: Status): string {
  if (item.virtual) return "virtual";
  if (!status) return "";
  if (item.kind === "folder" && status.state === "never_built" && !status.reason) return "empty";
  if (item.kind !== "folder" && !item.source && status.state === "source") return "no recipe";
  if (item.kind === "model" && status.state === "never_built") return "not trained";
  const trouble = status.partitions && troubleIn(status.partitions);
  if (trouble) return trouble.caption;
  if (status.partitions && !CAPTIONS[status.state])
    return count(status.partitions.total, "partition");
  if (item.kind === "model") return CAPTIONS[status.state] ?? "trained";
  if (status.files !== null) return CAPTIONS[status.state] ?? amount(status) ?? "";
  if (status.rows === null) return CAPTIONS[status.state] ?? (item.source ? "source" : "");
  return CAPTIONS[status.state] ?? shortRows(status.rows);
}

/** A long name wraps after an underscore. A very long one keeps its end, where outputs differ. */
function breakable(name: string) {
  const letters = [...name];
  const shown =
    letters.length > 32
      ? `${letters.slice(0, 13).join("")}…\u200b${letters.slice(-15).join("")}`
      : name;
  return breakingAtUnderscores(shown);
}

function ItemShape({ id, data: { node } }: NodeProps<ItemNode>) {
  const { status, work, progress, planned, lit } = useNode(id);
  const { icon: Icon, color } = appearance(node);
  const hollow = isHollow(node, status);
  return (
    <div
      className={`node ${node.kind}`}
      style={{ "--color": color } as CSSProperties}
      data-state={work ?? status?.state}
      data-stacked={!!node.partitioning || undefined}
      data-hollow={hollow || undefined}
      data-virtual={node.virtual || undefined}
      data-planned={planned}
      data-lit={lit}
    >
      <NodeMark ids={[id]} />
      <div className="shape">
        <Icon size={24} strokeWidth={1.7} />
      </div>
      {!work && <StateBadge status={status} />}
      {node.rebuild !== "normal" && !node.source && (
        <Badge
          icon={Lock}
          color="source"
          corner="left"
          label={`Held back. ${REBUILD[node.rebuild].hint}`}
        />
      )}
      {status?.data_checks && (
        <Badge
          {...LOOKS[status.data_checks.state]}
          corner="bottom left"
          label={standingText(status.data_checks)}
        />
      )}
      {status?.schema_difference && (
        <Badge
          icon={Columns3}
          color="warn"
          corner="bottom"
          label={`Schema needs attention: its recipe ${status.schema_difference}`}
        />
      )}
      <div className="label">
        <b title={node.name}>{breakable(node.name)}</b>
        <span>
          {work === "running"
            ? `${node.kind === "model" ? "training" : "building"} ${progress}`
            : (work ?? caption(node, status))}
        </span>
      </div>
      {handlesWithPort}
    </div>
  );
}

function RecipeShape({ id, data: { node } }: NodeProps<RecipeNode>) {
  const { status, work, percent, planned, lit } = useNode(id);
  const { icon: Icon, color, label } = appearance(node);
  return (
    <div
      className="node recipe"
      style={{ "--color": color } as CSSProperties}
      data-state={work ?? status?.state}
      data-planned={planned}
      data-lit={lit}
    >
      {work === "running" && (
        <svg className={percent ? "ring" : "ring spin"} viewBox="0 0 56 56" aria-hidden>
          <circle cx={28} cy={28} r={26} />
          <circle
            cx={28}
            cy={28}
            r={26}
            pathLength={100}
            strokeDasharray={`${percent || 25} 100`}
          />
        </svg>
      )}
      <NodeMark ids={[id]} />
      <div className="shape" title={`${node.name} (${label})`}>
        <Icon size={18} />
      </div>
      <StateBadge status={status} />
      {handles}
    </div>
  );
}

export const nodeTypes = {
  item: memo(ItemShape),
  recipe: memo(RecipeShape),
  zone: memo(ZoneFrame),
  collapsed: memo(CollapsedZone),
};
