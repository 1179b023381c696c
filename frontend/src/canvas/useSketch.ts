/** A large Flow is painted, and takes the pointer as if each of its nodes were an element. */
import { useReactFlow } from "@xyflow/react";
import { type PointerEvent, useMemo, useRef, useState } from "react";
import type { Point } from "../api/types";
import type { ArrowEdge } from "./Arrow";
import type { Pointing } from "./linking";
import type { CanvasNode } from "./nodes";
import { between, holds, isShape, LARGE, nodeAt, sceneOf } from "./scene";
import { select } from "./store";
import { useElements } from "./useElements";
import { useRegion } from "./useRegion";

/** By how many pixels a click may miss. */
const REACH = 4;
/** Further out, nodes are too small to aim at, and a drag that starts on one pans. */
const HANDLED_FROM_ZOOM = 0.15;

export function useSketch(nodes: CanvasNode[], edges: ArrowEdge[], selection: string[]) {
  const { screenToFlowPosition, getZoom } = useReactFlow();
  const large = nodes.length > LARGE;
  const scene = useMemo(() => (large ? sceneOf(nodes, edges) : null), [large, nodes, edges]);
  const { region, resting } = useRegion(large);
  const [pointed, setPointed] = useState<string>();
  const elements = useElements(scene, resting, selection, pointed);
  const ids = useMemo(
    () => new Set(elements && [...elements.nodes, ...elements.edges].map(({ id }) => id)),
    [elements],
  );
  const pressed = useRef<Point>({ x: 0, y: 0 });

  const pointOf = ({ clientX: x, clientY: y }: Pointing) => screenToFlowPosition({ x, y });
  const paintedAt = (at: Pointing) =>
    scene ? nodeAt(scene, pointOf(at), REACH / getZoom()) : undefined;

  return {
    scene,
    elements,
    picture: scene && region && { scene, region, elements: ids },
    paintedAt,
    /** The node under the pointer becomes an element, and stays one while it is held. */
    point(event: PointerEvent) {
      if (!scene || event.buttons) return;
      const over = (event.target as Element).closest<HTMLElement>(".react-flow__node")?.dataset.id;
      const found = getZoom() < HANDLED_FROM_ZOOM ? undefined : paintedAt(event);
      setPointed(over && scene.boxes.get(over)?.node.type !== "zone" ? over : (found ?? over));
    },
    startBox(at: Pointing) {
      pressed.current = pointOf(at);
    },
    endBox(at: Pointing) {
      if (!scene) return;
      const box = between(pressed.current, pointOf(at));
      const inside = [...scene.boxes.values()].filter((each) => isShape(each) && holds(box, each));
      select(() => inside.map(({ node }) => node.id));
    },
  };
}
