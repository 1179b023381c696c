import "./sketch.css";
import { useComputedColorScheme } from "@mantine/core";
import { useReactFlowStoreApi } from "@xyflow/react";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { pace, useLive } from "../live/store";
import { paint } from "./paint";
import { type Pen, penFor, slide } from "./pens";
import type { Scene } from "./scene";
import { useCanvas } from "./store";
import type { Region } from "./useRegion";

/** News of a job is painted at most this often, and in at most this share of the time. */
const PAUSE_MS = { still: 200, panning: 1000 };
const SHARE = 1 / 20;

interface Props {
  scene: Scene;
  region: Region;
  /** The ids of the nodes and arrows that are elements. */
  elements: Set<string>;
}

/** One picture behind the elements. A pan moves it, and paints only what comes into it. */
export function Sketch({ scene, region, elements }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { viewportStore } = useReactFlowStoreApi();
  const theme = useComputedColorScheme();
  const restUntil = useRef(0);

  const repaint = useEffectEvent(() => {
    if (!canvas.current) return;
    const start = performance.now();
    paint(penFor(canvas.current, region), scene, region, elements);
    const pause = PAUSE_MS[pace.panning ? "panning" : "still"];
    restUntil.current = start + Math.max(pause, (performance.now() - start) / SHARE);
  });

  const painted = useRef<Props>(null);
  useLayoutEffect(() => {
    const before = painted.current;
    painted.current = { scene, region, elements };
    const kept = before?.scene === scene && before.elements === elements;
    const fill = (pen: Pen, strip: Region) => paint(pen, scene, strip, elements);
    if (!(kept && canvas.current && slide(canvas.current, before.region, region, fill))) repaint();
  }, [scene, region, elements]);

  useLayoutEffect(() => {
    let timer: number | undefined;
    function soon() {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        repaint();
      }, restUntil.current - performance.now());
    }
    soon();
    const stops = [useCanvas.subscribe(soon), useLive.subscribe(soon)];
    return () => {
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [theme]);

  useLayoutEffect(() => {
    function move() {
      const [x, y, zoom] = viewportStore.getState().transform;
      const [left, top] = [Math.round(x + region.x * zoom), Math.round(y + region.y * zoom)];
      const transform = `translate(${left}px, ${top}px) scale(${zoom / region.zoom})`;
      canvas.current?.style.setProperty("transform", transform);
    }
    move();
    return viewportStore.subscribe(move);
  }, [region, viewportStore]);

  const [width, height] = [region.width, region.height].map((side) =>
    Math.round(side * region.zoom),
  );
  return (
    <canvas
      ref={canvas}
      className="sketch"
      role="img"
      aria-label="Drawing of the Flow. Press Ctrl+F to go to a node"
      style={{ width, height }}
    />
  );
}
