import {
  type FitViewOptions,
  getViewportForBounds,
  useReactFlow,
  useReactFlowStoreApi,
} from "@xyflow/react";
import { around, type Scene } from "./scene";

export const FIT = {
  maxZoom: 1,
  padding: { top: "72px", bottom: "72px", left: "48px", right: "48px" },
} satisfies FitViewOptions;

export type Fit = (options?: { ids?: string[]; maxZoom?: number; duration?: number }) => void;

/** Far enough out for the whole of a large Flow to fit a small window. */
export function minZoomOf(scene: Scene | null): number {
  return scene ? Math.min(0.08, 400 / scene.bounds.width, 200 / scene.bounds.height) : 0.08;
}

/** Brings these nodes, or all, into view, whether or not they are elements. */
export function useFit(scene: Scene | null): Fit {
  const { fitView, setViewport } = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  return ({ ids, maxZoom = FIT.maxZoom, duration } = {}) => {
    if (!scene) {
      fitView({ ...FIT, nodes: ids?.map((id) => ({ id })), maxZoom, duration });
      return;
    }
    const boxes = ids?.flatMap((id) => scene.boxes.get(id) ?? []);
    const bounds = boxes?.length ? around(boxes) : scene.bounds;
    const { width, height } = viewportStore.getState();
    const least = minZoomOf(scene);
    setViewport(getViewportForBounds(bounds, width, height, least, maxZoom, FIT.padding), {
      duration,
    });
  };
}
