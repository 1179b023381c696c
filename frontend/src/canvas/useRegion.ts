import { type Rect, useReactFlowStoreApi } from "@xyflow/react";
import { useEffect, useState } from "react";
import { pace } from "../live/store";
import { grown, holds } from "./scene";

/** The part of the Flow that is drawn, and the zoom that it is drawn for. */
export interface Region extends Rect {
  zoom: number;
}

/** Pixels that are drawn beyond each side of the view. */
const MARGIN = 240;
const SETTLE_MS = 120;

/** So that two regions of one zoom lie whole pixels apart, and can share what is painted. */
function onPixels(region: Region): Region {
  const scale = region.zoom * devicePixelRatio;
  const snap = (length: number) => Math.round(length * scale) / scale;
  const { x, y, width, height, zoom } = region;
  return { x: snap(x), y: snap(y), width: snap(width), height: snap(height), zoom };
}

/**
 * It stays while the view moves inside it, so that most frames of a pan draw nothing. `resting` is
 * where the view last came to rest: elements take too long to make during a pan.
 */
export function useRegion(wanted: boolean) {
  const { viewportStore } = useReactFlowStoreApi();
  const [region, setRegion] = useState<Region | null>(null);
  const [resting, setResting] = useState<Region | null>(null);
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
      const fits = current && (settled ? zoom === current.zoom : zoom < 2 * current.zoom);
      if (!current || !fits || !holds(current, view)) {
        current = onPixels({ ...grown(view, MARGIN / zoom), zoom });
        setRegion(current);
      }
      if (settled && !pace.panning) setResting(current);
      else timer = window.setTimeout(follow, SETTLE_MS, true);
    }
    follow(true);
    const stop = viewportStore.subscribe(() => follow(false));
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [wanted, viewportStore]);
  return { region, resting };
}
