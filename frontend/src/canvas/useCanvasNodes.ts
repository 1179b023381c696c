/** The Flow as React Flow's nodes and edges, and dragging them as edits. */
import { type NodeChange, Position } from "@xyflow/react";
import { useEffect, useMemo, useRef, useState } from "react";
import { moveNodes } from "../actions/edits";
import type { Item, Recipe } from "../api/types";
import { appearance } from "../flow/appearance";
import { quickEdit } from "../flow/editing";
import { type Graph, labelOf } from "../flow/graph";
import { latestGraph } from "../flow/queries";
import type { ArrowEdge } from "./Arrow";
import { framesOf, ITEM_SIZE, membersOf, type Positions, RECIPE_SIZE, rounded } from "./geometry";
import { edgesOf, positionsOf } from "./layout";
import type { CanvasNode } from "./nodes";

/** The Flow with its positions. While a layout is being computed, it is the previous one. */
export function useLaidOut(graph: Graph) {
  const positions = positionsOf(graph);
  const [last, setLast] = useState<{ graph: Graph; positions: Positions } | null>(null);
  useEffect(() => {
    let current = true;
    Promise.resolve(positions).then((ready) => current && setLast({ graph, positions: ready }));
    return () => {
      current = false;
    };
  }, [graph, positions]);
  return positions instanceof Map ? { graph, positions } : last;
}

function shapeNode(node: Item | Recipe) {
  const size = node.kind === "recipe" ? RECIPE_SIZE : ITEM_SIZE;
  const box = { width: size, height: size };
  return {
    ...box,
    id: node.id,
    type: node.kind === "recipe" ? "recipe" : "item",
    data: { node },
    origin: [0.5, 0.5],
    measured: box,
    handles: [
      { type: "target", position: Position.Left, x: 0, y: size / 2 - 0.5 },
      { type: "source", position: Position.Right, x: size - 1, y: size / 2 - 0.5 },
    ],
    ariaLabel: `${node.name}, ${appearance(node).label}`,
  };
}

export function useCanvasNodes(graph: Graph, stored: Positions, selection: string[]) {
  const [moved, setMoved] = useState<Positions>(new Map());
  const pending = useRef({ moved, timer: 0 });
  const positions = useMemo(() => new Map([...stored, ...moved]), [stored, moved]);
  const frames = useMemo(() => framesOf(graph, positions), [graph, positions]);
  const shapes = useMemo(() => graph.shapes.map(shapeNode), [graph]);

  const nodes = useMemo(() => {
    const selected = new Set(selection);
    const zones = graph.snapshot.zones.flatMap((node, tint) => {
      const frame = frames.get(node.id);
      if (!frame) return [];
      const { x, y, ...box } = frame;
      return {
        ...box,
        id: node.id,
        type: "zone",
        data: { node, tint },
        position: { x, y },
        measured: box,
        zIndex: -1,
        // Only its title takes the pointer, and a box drawn inside it selects its nodes alone.
        style: { pointerEvents: "none" },
        selectable: false,
        className: selected.has(node.id) ? "selected" : undefined,
        ariaLabel: `${labelOf(node)}, Zone`,
      };
    });
    const placed = shapes.map((node) => ({
      ...node,
      position: positions.get(node.id),
      selected: selected.has(node.id),
    }));
    return [...zones, ...placed] as CanvasNode[];
  }, [graph, shapes, frames, positions, selection]);

  const edges = useMemo(
    () =>
      edgesOf(graph).map(([source, target]): ArrowEdge => {
        const recipe = graph.recipes.has(source) ? source : target;
        const ariaLabel = `${graph.nameOf(source)} to ${graph.nameOf(target)}`;
        return {
          id: `${source}-${target}`,
          type: "arrow",
          source,
          target,
          data: { recipe },
          ariaLabel,
        };
      }),
    [graph],
  );

  function keep(next: Positions) {
    pending.current.moved = next;
    setMoved(next);
  }

  async function store() {
    const sent = pending.current.moved;
    const now = latestGraph(graph.key);
    await quickEdit(now, moveNodes(now, sent));
    if (pending.current.moved === sent) keep(new Map());
  }

  function onMove(moves: Extract<NodeChange, { type: "position" }>[]) {
    if (!moves.length) return;
    const next = new Map(pending.current.moved);
    for (const { id, position } of moves) {
      const frame = frames.get(id);
      if (!position) continue;
      if (!frame) next.set(id, rounded(position));
      else {
        const members = membersOf(graph, id);
        for (const member of members.length ? members : [id]) {
          const { x, y } = positions.get(member) ?? position;
          next.set(member, rounded({ x: x + position.x - frame.x, y: y + position.y - frame.y }));
        }
      }
    }
    keep(next);
    clearTimeout(pending.current.timer);
    // A moment later, so that a run of arrow keys is one step to undo.
    if (!moves.some((move) => move.dragging)) pending.current.timer = window.setTimeout(store, 200);
  }

  return { nodes, edges, frames, onMove };
}
