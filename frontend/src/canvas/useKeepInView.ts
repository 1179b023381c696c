import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Positions } from "./geometry";

const MINIMAP = 104;
const MARGIN = { x: 70, top: 96, bottom: 84 };

/** How far to move something at `at` so that it lies between two bounds. */
const shift = (at: number, least: number, most: number) => Math.min(Math.max(at, least), most) - at;

/** Pans just enough to show a newly selected node, and to make room for the job drawer. */
export function useKeepInView(positions: Positions, selection: string[]) {
  const { getViewport, setViewport } = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const only = selection.length === 1 ? selection[0] : undefined;
  const reveal = useEffectEvent((id: string, right: number, bottom: number) => {
    const point = positions.get(id);
    if (!point) return;
    const { x, y, zoom } = getViewport();
    const [left, top] = [point.x * zoom + x, point.y * zoom + y];
    if (left > 0 && left < right && top > 0 && top < bottom - 40) return;
    const dx = shift(left, MARGIN.x, right - MARGIN.x);
    const dy = shift(top, MARGIN.top, bottom - MARGIN.bottom);
    setViewport({ x: x + dx, y: y + dy, zoom }, { duration: 200 });
  });
  const formerHeight = useRef(0);
  const makeRoom = useEffectEvent((now: number) => {
    const [viewport, former] = [getViewport(), formerHeight.current];
    formerHeight.current = now;
    if (now >= former || !positions.size) return;
    const ys = [...positions.values()].map(({ y }) => y * viewport.zoom + viewport.y);
    const covered = Math.max(...ys) + MARGIN.bottom + MINIMAP - now;
    const room = Math.min(...ys) - MARGIN.top - 24;
    const up = Math.min(covered, former - now, room);
    if (up > 0) setViewport({ ...viewport, y: viewport.y - up });
  });
  useEffect(() => makeRoom(height), [height]);
  useEffect(() => {
    if (!only || !height) return;
    // After the first fit, which comes a frame late.
    const timer = setTimeout(() => reveal(only, width, height), 80);
    return () => clearTimeout(timer);
  }, [only, width, height]);
}
