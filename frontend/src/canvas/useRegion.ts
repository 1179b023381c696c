import { type Rect, useReactFlowStoreApi } from "@xyflow/react";
import { useEffect, useState } from "react";
import { grown, holds } from "./scene";

/** The part of the Flow that is drawn, and the zoom that it is drawn for. */
export interface Region extends Rect {
  zoom: number;
}

/** Pixels that are drawn beyond each side of the view. */
const MARGIN = 240;
const SETTLE_MS = 120;

/** It stays while the view moves inside it, so that most frames of a pan draw nothing. */
export function useRegion(wanted: boolean): Region | null {
  const { viewportStore } = useReactFlowStoreApi();
  const [region, setRegion] = useState<Region | null>(null);
  useEffect(() => {
    if (!wanted) return;
    let current: Region | undefined;
    let timer: number;
    function follow(settled: boolean) {
      clearTimeout(timer);
      const { transform, width, height } = viewportStore.getState();
      const [x, y, zoom] = transform;
      if (!width || !height) return;
      const view = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
      if (current && holds(current, view)) {
        if (zoom === current.zoom) return;
        if (!settled && zoom < 2 * current.zoom) {
          timer = window.setTimeout(follow, SETTLE_MS, true);
          return;
        }
      }
      current = { ...grown(view, MARGIN / zoom), zoom };
      setRegion(current);
    }
    follow(true);
    const stop = viewportStore.subscribe(() => follow(false));
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [wanted, viewportStore]);
  return wanted ? region : null;
}
