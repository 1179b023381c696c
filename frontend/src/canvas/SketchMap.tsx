import { useComputedColorScheme } from "@mantine/core";
import { Panel, useReactFlow, useViewportStore } from "@xyflow/react";
import { type PointerEvent, useEffect, useMemo, useRef } from "react";
import { appearance } from "../flow/appearance";
import { palette } from "./paint";
import { penFor } from "./pens";
import type { Scene } from "./scene";
import type { Region } from "./useRegion";

export const MAP = { width: 150, height: 84 };

/** The minimap of a large Flow: painted once, with a frame that moves over it. */
export function SketchMap({ scene }: { scene: Scene }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { setCenter, getZoom, zoomTo } = useReactFlow();
  const theme = useComputedColorScheme();
  const region = useMemo(() => {
    const { x, y, width, height } = scene.bounds;
    const zoom = 0.92 * Math.min(MAP.width / width, MAP.height / height);
    const size = { width: MAP.width / zoom, height: MAP.height / zoom };
    return { x: x + (width - size.width) / 2, y: y + (height - size.height) / 2, ...size, zoom };
  }, [scene]);

  useEffect(() => {
    const timer = setTimeout(() => {
      if (!canvas.current) return;
      const [pen, color] = [penFor(canvas.current, region), palette(canvas.current)];
      const least = 0.7 / region.zoom;
      for (const { node, x, y, width, height } of scene.boxes.values()) {
        const shown = node.data.node;
        pen.fillStyle = color(shown.kind === "zone" ? "subtle" : appearance(shown).color);
        pen.fillRect(x, y, Math.max(width, least), Math.max(height, least));
      }
    }, 100);
    return () => clearTimeout(timer);
  }, [scene, region, theme]);

  function go({ buttons, currentTarget, clientX, clientY, pointerId }: PointerEvent) {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, top } = currentTarget.getBoundingClientRect();
    const [x, y] = [(clientX - left) / region.zoom, (clientY - top) / region.zoom];
    setCenter(region.x + x, region.y + y, { zoom: getZoom() });
  }

  return (
    <Panel position="bottom-right" className="react-flow__minimap sketch-map">
      <canvas
        ref={canvas}
        role="img"
        aria-label="Map of the Flow"
        style={MAP}
        onPointerDown={go}
        onPointerMove={go}
        onWheel={({ deltaY }) => zoomTo(getZoom() * 2 ** (-deltaY / 500))}
      />
      <ViewFrame region={region} />
    </Panel>
  );
}

function ViewFrame({ region }: { region: Region }) {
  const [x, y, zoom] = useViewportStore((store) => store.transform);
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const scale = region.zoom / zoom;
  const [left, top] = [-x * scale - region.x * region.zoom, -y * scale - region.y * region.zoom];
  const transform = `translate(${left}px, ${top}px)`;
  return <div style={{ width: width * scale, height: height * scale, transform }} />;
}
