/** Sizes are fixed, so nothing needs measuring. A node's position is the centre of its shape. */
import type { Rect } from "@xyflow/react";
import type { Point } from "../api/types";
import type { Graph } from "../flow/graph";
import { viewOf } from "./view";

export type Positions = Map<string, Point>;

export const ITEM_SIZE = 56;
export const RECIPE_SIZE = 42;
/** The distance from an item to the next recipe, and from one row to the next. */
export const STEP = { x: 108, y: 132 };
/** How far a zone's frame reaches beyond the centres of its nodes. */
export const FRAME = { side: 76, top: 72, bottom: 94 };
const COLLAPSED = { width: 208, height: 100 };

export const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });

const membership = new WeakMap<Graph, Map<string | null, Graph["shapes"]>>();

export function membersOf(graph: Graph, zone: string): string[] {
  const byZone = membership.get(graph) ?? Map.groupBy(graph.shapes, (node) => graph.zoneOf(node));
  membership.set(graph, byZone);
  return byZone.get(zone)?.map((node) => node.id) ?? [];
}

function frameAround(points: Point[]): Rect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs) - FRAME.side, Math.min(...ys) - FRAME.top];
  const [right, bottom] = [Math.max(...xs) + FRAME.side, Math.max(...ys) + FRAME.bottom];
  return { x, y, width: right - x, height: bottom - y };
}

function contains(frame: Rect, { x, y }: Point): boolean {
  return x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y <= frame.y + frame.height;
}

/** Moves the nodes of a new zone below all others, if its frame would get in their way. */
export function setApart(positions: Positions, members: string[], leavesZone: boolean): Positions {
  const moving = new Set(members);
  const inside = [...positions].filter(([id]) => moving.has(id));
  const others = [...positions].flatMap(([id, point]) => (moving.has(id) ? [] : point));
  if (!inside.length || !others.length) return positions;
  const [frame, rest] = [frameAround(inside.map(([, point]) => point)), frameAround(others)];
  if (!leavesZone && !others.some((point) => contains(frame, point))) return positions;
  const down = rest.y + rest.height + 20 - frame.y;
  return new Map([
    ...positions,
    ...inside.map(([id, { x, y }]) => [id, { x, y: y + down }] as const),
  ]);
}

/**
 * A zone is drawn around its nodes, or collapsed in their middle. Only an empty one has a position
 * of its own.
 */
export function framesOf(
  graph: Graph,
  positions: Positions,
  collapsed = viewOf(graph.key).collapsed,
): Map<string, Rect> {
  const frames = new Map<string, Rect>();
  for (const zone of graph.zones.keys()) {
    const members = membersOf(graph, zone);
    const points = (members.length ? members : [zone]).flatMap((id) => positions.get(id) ?? []);
    if (!points.length) continue;
    const frame = frameAround(points);
    frames.set(zone, collapsed.includes(zone) ? shrunk(frame) : frame);
  }
  return frames;
}

function shrunk({ x, y, width, height }: Rect): Rect {
  const middle = { x: x + width / 2, y: y + (height + FRAME.top - FRAME.bottom) / 2 };
  const corner = { x: middle.x - COLLAPSED.width / 2, y: middle.y - COLLAPSED.height / 2 };
  return { ...rounded(corner), ...COLLAPSED };
}

export function zoneAt(frames: Map<string, Rect>, point: Point): string | undefined {
  return [...frames].findLast(([, frame]) => contains(frame, point))?.[0];
}

/** The nearest place, at or below `wanted`, with room for a row of `length` nodes. */
export function freeSpot(positions: Positions, wanted: Point, length = 1): Point {
  const [left, right] = [wanted.x - STEP.x * 0.9, wanted.x + STEP.x * (length - 0.1)];
  const inTheWay = [...positions.values()].filter(({ x }) => x > left && x < right);
  let y = wanted.y;
  while (inTheWay.some((other) => Math.abs(other.y - y) < STEP.y * 0.85)) y += STEP.y / 2;
  return rounded({ x: wanted.x, y });
}

/** With points along the long arrows: a node on one would seem to be part of it. */
export function withArrows(graph: Graph, positions: Positions): Positions {
  const taken = new Map(positions);
  for (const { id, inputs } of graph.recipes.values()) {
    for (const { item } of inputs) {
      const [from, to] = [positions.get(item), positions.get(id)];
      const steps = from && to ? Math.min(50, Math.round((to.x - from.x) / STEP.x)) : 0;
      for (let step = 1; from && to && step < steps; step++) {
        const along = (axis: "x" | "y") => from[axis] + ((to[axis] - from[axis]) * step) / steps;
        taken.set(`${item} ${id} ${step}`, { x: along("x"), y: along("y") });
      }
    }
  }
  return taken;
}

/** Where a node goes that follows these others. With none, it starts a new row at the left. */
export function spotAfter(positions: Positions, others: string[], length = 1): Point {
  const points = others.flatMap((id) => positions.get(id) ?? []);
  if (points.length) {
    const x = Math.max(...points.map((point) => point.x)) + STEP.x;
    const y = points.reduce((sum, point) => sum + point.y, 0) / points.length;
    // On their own row, the arrow from the farther one would pass behind the nearer.
    const inLine =
      points.length > 1 && points.every((point) => Math.abs(point.y - y) < ITEM_SIZE / 2);
    return freeSpot(positions, { x, y: inLine ? y + STEP.y : y }, length);
  }
  const all = [...positions.values()];
  if (!all.length) return { x: 0, y: 0 };
  const x = Math.min(...all.map((point) => point.x));
  return { x, y: Math.max(...all.map((point) => point.y)) + STEP.y };
}
