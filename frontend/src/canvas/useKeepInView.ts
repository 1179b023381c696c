import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Positions } from "./geometry";
import { useCanvas } from "./store";
import type { Fit } from "./useFit";

/** From the canvas's edges to a node's centre, clear of the toolbar, the minimap and its own label. */
const MARGIN = { x: 70, top: 110, bottom: 180 };

/** How far to move something at `at` so that it lies between two bounds. */
const shift = (at: number, least: number, most: number) => Math.min(Math.max(at, least), most) - at;

/** Pans just enough to show a newly selected node, and to make room for the drawer or a tool. */
export function useKeepInView(positions: Positions, selection: string[], fit: Fit) {
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const only = selection.length === 1 ? selection[0] : undefined;

  const reveal = useEffectEvent((id: string) => {
    const point = positions.get(id);
    if (!point || !height) return;
    const { x, y, zoom } = getViewport();
    const [left, top] = [point.x * zoom + x, point.y * zoom + y];
    // One that could be clicked stays put, or a double click would miss it.
    if (left > 0 && left < width && top > 0 && top < height) return;
    const dx = shift(left, MARGIN.x, width - MARGIN.x);
    const dy = shift(top, MARGIN.top, height - MARGIN.bottom);
    setViewport({ x: x + dx, y: y + dy, zoom }, { duration: 200 });
  });
  const point = positions.get(only ?? "");
  const place = point && `${point.x} ${point.y}`;
  useEffect(() => {
    if (!only || !place) return;
    // After the first fit, which comes a frame late.
    const timer = setTimeout(() => reveal(only), 150);
    return () => clearTimeout(timer);
  }, [only, place]);

  const formerHeight = useRef(0);
  const makeRoom = useEffectEvent((now: number) => {
    const [viewport, lost] = [getViewport(), formerHeight.current - now];
    formerHeight.current = now;
    if (lost <= 0 || !positions.size) return;
    const onScreen = (y: number) => y * viewport.zoom + viewport.y;
    const ys = [...positions.values()].map(({ y }) => onScreen(y));
    const forAll = Math.min(Math.max(...ys) + MARGIN.bottom - now, Math.min(...ys) - MARGIN.top);
    const forSelected = point ? onScreen(point.y) + MARGIN.bottom - now : 0;
    const up = Math.min(lost, Math.max(forAll, forSelected));
    if (up > 0) setViewport({ ...viewport, y: viewport.y - up });
  });
  useEffect(() => makeRoom(height), [height]);

  // A Flow that was in full view stays so.
  const formerWidth = useRef(0);
  const narrow = useEffectEvent((now: number) => {
    const [{ x, y, zoom }, before] = [getViewport(), formerWidth.current];
    formerWidth.current = now;
    if (now >= before || !now || !positions.size) return;
    const xs = [...positions.values()].map((each) => each.x * zoom + x);
    const right = Math.max(...xs);
    if (Math.min(...xs) < 0 || right > before || right < now - MARGIN.x) return;
    const scale = now / before;
    setViewport({ x: x * scale, y: y * scale + (height * (1 - scale)) / 2, zoom: zoom * scale });
  });
  useEffect(() => narrow(width), [width]);

  const fitNow = useEffectEvent(fit);
  const sought = useCanvas((canvas) => canvas.sought);
  useEffect(() => {
    if (!sought) return;
    // After `reveal`, and after a zone that held them has opened.
    const timer = setTimeout(() => {
      useCanvas.setState({ sought: null });
      const maxZoom = Math.max(getViewport().zoom, 0.8);
      fitNow({ ids: sought, maxZoom, duration: 200 });
    }, 160);
    return () => clearTimeout(timer);
  }, [sought, getViewport]);

  const tidied = useCanvas((canvas) => canvas.tidied);
  useEffect(() => {
    if (!tidied) return;
    const timer = setTimeout(() => {
      useCanvas.setState({ tidied: false });
      fitNow({ duration: 200 });
    }, 100);
    return () => clearTimeout(timer);
  }, [tidied]);
}
