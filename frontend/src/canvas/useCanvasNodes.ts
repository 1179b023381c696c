/** The Flow as React Flow's nodes and edges, and dragging them as edits. */
import { type NodeChange, Position } from "@xyflow/react";
import { useEffect, useMemo, useRef, useState } from "react";
import { moveNodes } from "../actions/edits";
import type { Item, Recipe } from "../api/types";
import { appearance } from "../flow/appearance";
import { quickEdit } from "../flow/editing";
import { type Graph, labelOf } from "../flow/graph";
import { latestGraph } from "../flow/queries";
import { arrowsOf, standIns } from "./drawn";
import { framesOf, ITEM_SIZE, membersOf, type Positions, RECIPE_SIZE, rounded } from "./geometry";
import { positionsOf } from "./layout";
import type { CanvasNode } from "./nodes";
import { hiddenBy, useView } from "./view";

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

function handlesOf({ width, height }: { width: number; height: number }) {
  return [
    { type: "target", position: Position.Left, x: 0, y: height / 2 - 0.5 },
    { type: "source", position: Position.Right, x: width - 1, y: height / 2 - 0.5 },
  ];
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
    handles: handlesOf(box),
    ariaLabel: `${node.name}, ${appearance(node).label}`,
  };
}

export function useCanvasNodes(graph: Graph, stored: Positions, selection: string[]) {
  const [moved, setMoved] = useState<Positions>(new Map());
  const pending = useRef({ moved, timer: 0 });
  const positions = useMemo(() => new Map([...stored, ...moved]), [stored, moved]);
  const [collapsed, hidden] = [useView(graph.key, "collapsed"), useView(graph.key, "hidden")];
  const drawn = useMemo(
    () => standIns(graph, hiddenBy(graph, hidden), collapsed),
    [graph, hidden, collapsed],
  );
  const frames = useMemo(
    () => framesOf(graph, positions, collapsed),
    [graph, positions, collapsed],
  );
  const shapes = useMemo(
    () => graph.shapes.filter(({ id }) => drawn.get(id) === id).map(shapeNode),
    [graph, drawn],
  );

  const nodes = useMemo(() => {
    const selected = new Set(selection);
    const zones = graph.snapshot.zones.flatMap((node, tint) => {
      const frame = frames.get(node.id);
      const members = membersOf(graph, node.id);
      if (!frame || (members.length && !members.some((id) => drawn.has(id)))) return [];
      const { x, y, ...box } = frame;
      const look = collapsed.includes(node.id)
        ? { type: "collapsed", handles: handlesOf(box) }
        : // Only its title takes the pointer, and a box drawn inside it selects its nodes alone.
          { type: "zone", zIndex: -1, style: { pointerEvents: "none" } };
      return {
        ...box,
        id: node.id,
        ...look,
        data: { node, tint, members },
        position: { x, y },
        measured: box,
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
  }, [graph, shapes, frames, positions, selection, drawn, collapsed]);

  const edges = useMemo(() => arrowsOf(graph, drawn), [graph, drawn]);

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
    if (!moves.length || !graph.editable) return;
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
    // React Flow moves those of the selection that are elements, and the others follow.
    const lead = moves.find(({ id }) => !frames.has(id) && selection.includes(id));
    const [from, to] = [positions.get(lead?.id ?? ""), next.get(lead?.id ?? "")];
    const handled = new Set(moves.map(({ id }) => id));
    for (const id of selection) {
      const at = positions.get(id);
      if (!from || !to || !at || handled.has(id) || drawn.get(id) !== id) continue;
      next.set(id, { x: at.x + to.x - from.x, y: at.y + to.y - from.y });
    }
    keep(next);
    clearTimeout(pending.current.timer);
    // A moment later, so that a run of arrow keys is one step to undo.
    if (!moves.some((move) => move.dragging)) pending.current.timer = window.setTimeout(store, 200);
  }

  return { nodes, edges, frames, onMove };
}
