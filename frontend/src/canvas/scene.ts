/** Where the nodes of a large Flow lie. React Flow knows only the few that are elements. */
import type { Rect } from "@xyflow/react";
import type { Point } from "../api/types";
import type { ArrowEdge } from "./Arrow";
import type { CanvasNode } from "./nodes";

/** Up to this many nodes, each is an element at any zoom. */
export const LARGE = 200;
const ZONE_TITLE = 36;

export interface Placed extends Rect {
  node: CanvasNode;
}

export interface Scene {
  /** Zones first, as they lie behind. */
  boxes: Map<string, Placed>;
  arrows: { edge: ArrowEdge; from: Point; to: Point }[];
  bounds: Rect;
}

export function sceneOf(nodes: CanvasNode[], edges: ArrowEdge[]): Scene {
  const boxes = new Map<string, Placed>();
  for (const node of nodes) {
    const { position, width = 0, height = 0, origin: [across, down] = [0, 0] } = node;
    const [x, y] = [position.x - across * width, position.y - down * height];
    boxes.set(node.id, { node, x, y, width, height });
  }
  const arrows = edges.flatMap((edge) => {
    const [source, target] = [boxes.get(edge.source), boxes.get(edge.target)];
    if (!source || !target) return [];
    const from = { x: source.x + source.width, y: source.y + source.height / 2 };
    return { edge, from, to: { x: target.x, y: target.y + target.height / 2 } };
  });
  return { boxes, arrows, bounds: around([...boxes.values()]) };
}

export function around(boxes: Rect[]): Rect {
  if (!boxes.length) return { x: 0, y: 0, width: 1, height: 1 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const between = (a: Point, b: Point): Rect => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

export const grown = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

export const overlap = (a: Rect, b: Rect) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

export const holds = (outer: Rect, { x, y, width, height }: Rect) =>
  x >= outer.x &&
  y >= outer.y &&
  x + width <= outer.x + outer.width &&
  y + height <= outer.y + outer.height;

export const isShape = ({ node }: Placed) => node.type === "item" || node.type === "recipe";

/** The nearest node within `reach`. An open zone is taken by its title, and only if no node is. */
export function nodeAt({ boxes }: Scene, point: Point, reach: number): string | undefined {
  let [found, least]: [string | undefined, number] = [undefined, reach];
  for (const { node, x, y, width, height } of boxes.values()) {
    const open = node.type === "zone";
    const dx = Math.max(x - point.x, 0, point.x - x - width);
    const dy = Math.max(y - point.y, 0, point.y - y - (open ? ZONE_TITLE : height));
    const distance = Math.hypot(dx, dy);
    if (distance <= least) [found, least] = [node.id, open ? reach : distance];
  }
  return found;
}
