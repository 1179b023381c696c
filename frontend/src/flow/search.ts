import type { FlowNode } from "../api/types";
import { count } from "../shell/format";
import { appearance } from "./appearance";
import { type Graph, labelOf } from "./graph";

export interface Match {
  node: FlowNode;
  /** What it is, or which of its columns were found. */
  note: string;
}

/** Letter case and accents do not count, and a space finds an underscore. */
export const folded = (text: string) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase().trim();

/** Names first: the very name, then datasets before recipes. Then the datasets with such a column. */
export function findNodes(graph: Graph, search: string): Match[] {
  const wanted = folded(search) || search.trim();
  if (!wanted) return [];
  const fits = (name: string) => folded(name).includes(wanted) || name.includes(wanted);
  const found = [...graph.shapes, ...graph.snapshot.zones].flatMap((node) => {
    if (fits(labelOf(node))) {
      const note = node.kind === "zone" ? "Zone" : appearance(node).label;
      return { node, note, rank: folded(labelOf(node)) === wanted ? 0 : 1 };
    }
    const schema = graph.items.get(node.id)?.schema ?? [];
    const columns = schema.map((column) => column.name).filter(fits);
    if (!columns.length) return [];
    const lead = columns.length > 1 ? `${count(columns.length, "column")}:` : "Column";
    return { node, note: `${lead} ${columns.slice(0, 5).join(", ")}`, rank: 2 };
  });
  return found.sort((a, b) => a.rank - b.rank);
}
