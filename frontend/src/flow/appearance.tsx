import {
  Brain,
  Database,
  FileText,
  Folder,
  HardDrive,
  Layers,
  type LucideIcon,
  Table2,
} from "lucide-react";
import type { Item, Recipe } from "../api/types";
import { recipeKind, recipeLabel } from "../recipes/kinds";
import { count } from "../shell/format";

export interface Appearance {
  icon: LucideIcon;
  color: string;
  /** What the node is, in words. */
  label: string;
}

export function appearance(node: Item | Pick<Recipe, "kind" | "type">): Appearance {
  if (node.kind === "recipe") return { ...recipeKind(node.type), label: recipeLabel(node.type) };
  if (!node.partitioning) return ofItem(node);
  const look = ofItem(node);
  const icon = node.kind === "dataset" ? Layers : look.icon;
  return { ...look, icon, label: `${look.label}, partitioned ${partitionedBy(node)}` };
}

/** Such as "by day and country". */
export function partitionedBy({ partitioning }: Item): string {
  const names = partitioning?.dimensions.map(({ name, period }) =>
    period && period !== name ? `${name} (${period}s)` : name,
  );
  return `by ${new Intl.ListFormat("en-GB").format(names ?? [])}`;
}

function ofItem(node: Item): Appearance {
  if (node.kind === "folder") return { icon: Folder, color: "var(--accent)", label: "Folder" };
  if (node.kind === "model") return { icon: Brain, color: "var(--learning)", label: "Model" };
  if (node.source?.type === "upload") {
    return { icon: FileText, color: "var(--source)", label: "Dataset from uploaded files" };
  }
  if (node.source?.type === "sql") {
    return { icon: Database, color: "var(--source)", label: "Dataset from a database" };
  }
  if (node.source) {
    return { icon: HardDrive, color: "var(--source)", label: "Dataset from files on the server" };
  }
  return {
    icon: Table2,
    color: "var(--accent)",
    label: node.virtual ? "Virtual dataset" : "Dataset",
  };
}

export function NodeIcon({ node }: { node: Parameters<typeof appearance>[0] }) {
  const { icon: Icon, color } = appearance(node);
  const borderRadius = node.kind === "recipe" ? "50%" : 8;
  const box = { display: "grid", placeItems: "center", flex: "none", width: 34, height: 34 };
  const diamond = node.kind === "model" && { rotate: "45deg", scale: "0.86" };
  return (
    <span style={{ ...box, ...diamond, borderRadius, background: color, color: "var(--on-color)" }}>
      <Icon size={17} style={diamond ? { rotate: "-45deg" } : undefined} />
    </span>
  );
}

export const REBUILD = {
  normal: { label: "Normal", hint: "Built whenever a build reaches it" },
  explicit: { label: "Explicit", hint: "Built only when it is itself the target" },
  protected: { label: "Write-protected", hint: "Never built" },
};

/** As in `["2 datasets", "1 folder", "0 recipes"]`. */
export function countKinds(nodes: { kind: string }[]): string[] {
  return ["dataset", "folder", "model", "recipe"].flatMap((kind) => {
    const found = nodes.filter((node) => node.kind === kind).length;
    return found || kind === "recipe" ? count(found, kind) : [];
  });
}
