/** A plainer layout than dagre's, in linear time and without recursion. */
import type { Point } from "../api/types";
import type { LayoutRequest } from "./layout.worker";

/** Each node after all that lead to it, and one branch after the other. */
function inOrder(ids: string[], before: Map<string, string[]>): string[] {
  const [entered, done] = [new Set<string>(), new Set<string>()];
  const stack = ids.toReversed();
  for (let id = stack.pop(); id; id = stack.pop()) {
    if (entered.has(id)) done.add(id);
    else {
      entered.add(id);
      stack.push(id);
      for (const other of before.get(id)?.toReversed() ?? []) {
        if (!entered.has(other)) stack.push(other);
      }
    }
  }
  return [...done];
}

/** Columns by depth, and a band of rows for each zone. */
export function inLayers({ nodes, edges, step }: LayoutRequest): [string, Point][] {
  const before = new Map(nodes.map(({ id }) => [id, [] as string[]]));
  for (const [from, to] of edges) before.get(to)?.push(from);
  const read = new Set(edges.map(([from]) => from));
  const order = inOrder(
    nodes.flatMap(({ id }) => (read.has(id) ? [] : id)),
    before,
  );
  const column = new Map<string, number>();
  const columnOf = (id: string) => column.get(id) ?? 0;
  for (const id of order) {
    const after = (before.get(id) ?? []).map((other) => columnOf(other) + 1);
    column.set(id, Math.max(0, ...after));
  }
  // Then each moves right, up to the first of those that it leads to.
  const limit = new Map<string, number>();
  for (const id of order.toReversed()) {
    column.set(id, limit.get(id) ?? columnOf(id));
    for (const other of before.get(id) ?? []) {
      limit.set(other, Math.min(limit.get(other) ?? Infinity, columnOf(id) - 1));
    }
  }

  const zones = new Map(nodes.map(({ id, zone }) => [id, zone]));
  const placed: [string, Point][] = [];
  let top = 0;
  for (const band of Map.groupBy(order, (id) => zones.get(id)).values()) {
    const [rows, free] = [new Map<string, number>(), new Map<number, number>()];
    let [last, lowest] = [top, top];
    for (const id of band) {
      const inputs = (before.get(id) ?? []).flatMap((other) => rows.get(other) ?? []);
      last = Math.max(inputs.length ? Math.max(...inputs) : last, free.get(columnOf(id)) ?? top);
      rows.set(id, last);
      free.set(columnOf(id), last + 1);
      lowest = Math.max(lowest, last);
      placed.push([id, { x: columnOf(id) * step.x, y: last * step.y }]);
    }
    top = lowest + 2;
  }
  return placed;
}
