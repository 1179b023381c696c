/** A Flow on a 2D canvas, after canvas.css. Detail that would be under a pixel is left out. */
import type { Item, Recipe, Status } from "../api/types";
import { appearance } from "../flow/appearance";
import { labelOf } from "../flow/graph";
import { useLive } from "../live/store";
import type { Pen } from "./pens";
import { between, grown, isShape, overlap, type Placed, type Scene } from "./scene";
import { arrowLit, isHollow, percentOf, useCanvas } from "./store";
import type { Region } from "./useRegion";

const TINTS = ["source", "code", "good", "bad"];
/** Colours, and signs as paths around the middle of a badge. */
const BADGES: Partial<Record<Status["state"], [string, string]>> = {
  up_to_date: ["good", "M-5 0l3 4l7-8"],
  outdated: ["warn", "M5 0a5 5 0 1 1-5-5h4"],
  failed: ["bad", "M-4-4l8 8m0-8l-8 8"],
  broken: ["bad", "M0-6v7m0 2v3"],
};
const FROM_ZOOM = { outlines: 0.1, signs: 0.25, names: 0.35, dots: 0.7 };
const DOTS = { gap: 22, side: 1.4 };

/** Gives the current theme's colour for `good` or `var(--good)`. */
export function palette(element: Element) {
  const style = getComputedStyle(element);
  const known = new Map<string, string>();
  return (name: string) => {
    const color =
      known.get(name) ?? style.getPropertyValue(`--${name.replace(/^var\(--|\)$/g, "")}`);
    known.set(name, color);
    return color;
  };
}

/** Paints within `region`. `elements` are the ids of the nodes and arrows to leave out. */
export function paint(pen: Pen, scene: Scene, region: Region, elements: Set<string>) {
  const { canvas } = pen;
  const color = palette(canvas);
  const { zoom } = region;
  const pixel = 1 / zoom;
  const state = useCanvas.getState();
  const { statuses, work, planned, lit, marks } = state;
  const { percents } = useLive.getState();
  const selected = new Set(state.selection);
  const { fontFamily } = getComputedStyle(canvas);
  const [stressed, faint] = [planned ?? lit, planned ? 0.45 : 0.3];

  function dots() {
    const { gap, side } = DOTS;
    const first = (from: number) => (Math.floor(from / gap) + 0.5) * gap - side / 2;
    pen.strokeStyle = color("line-strong");
    pen.lineWidth = side;
    pen.setLineDash([side, gap - side]);
    for (let y = first(region.y); y < region.y + region.height + side; y += gap) {
      pen.beginPath();
      pen.moveTo(first(region.x), y);
      pen.lineTo(region.x + region.width, y);
      pen.stroke();
    }
    pen.setLineDash([]);
  }

  function zone({ node, x, y, width, height }: Placed) {
    if (node.type !== "zone" && node.type !== "collapsed") return;
    const { tint, members } = node.data;
    const card = node.type === "collapsed";
    const busy = card && members.some((id) => work[id]?.state === "running");
    const failed =
      card && members.some((id) => BADGES[statuses[id]?.state ?? "source"]?.[0] === "bad");
    pen.fillStyle = pen.strokeStyle = color(TINTS[tint % 4] as string);
    pen.globalAlpha = card ? 0.25 : 0.04;
    pen.fillRect(x, y, width, height);
    pen.globalAlpha = selected.has(node.id) || busy || failed ? 1 : 0.3;
    if (busy || failed) pen.strokeStyle = color(busy ? "accent" : "bad");
    pen.lineWidth = busy || failed ? 2 * pixel : pixel;
    pen.strokeRect(x, y, width, height);
    pen.globalAlpha = 1;
    if (width * zoom < 40 || height * zoom < 16) return;
    // From afar it stands above the frame, where it covers no node of its own.
    const size = Math.max(13, 10 * pixel);
    pen.font = `600 ${size}px ${fontFamily}`;
    pen.textAlign = "left";
    const baseline = size < 40 || card ? y + 10 + size : y - 2 * pixel;
    pen.fillText(labelOf(node.data.node), x + 14, baseline, width - 28);
  }

  function arrow({ edge, from, to }: Scene["arrows"][number]) {
    const links = edge.data?.links ?? [];
    const running = links.some(({ recipe }) => work[recipe]?.state === "running");
    const on = planned ? links.some(({ recipe }) => planned.has(recipe)) : arrowLit(state, links);
    pen.globalAlpha = (on === false ? faint : 1) * Math.min(1, 0.35 + 1.5 * zoom);
    pen.fillStyle = pen.strokeStyle = color(running || on ? "accent" : "edge");
    pen.beginPath();
    pen.moveTo(from.x + 4, from.y);
    const middle = (from.x + to.x) / 2;
    if (from.y === to.y || zoom < FROM_ZOOM.outlines) pen.lineTo(to.x - 5, to.y);
    else pen.bezierCurveTo(middle, from.y, middle, to.y, to.x - 12, to.y);
    pen.stroke();
    if (zoom < FROM_ZOOM.signs) return;
    pen.beginPath();
    pen.moveTo(to.x - 5, to.y);
    pen.lineTo(to.x - 12, to.y - 4);
    pen.lineTo(to.x - 12, to.y + 4);
    pen.fill();
  }

  function outline(node: Item | Recipe, x: number, y: number, half: number) {
    pen.beginPath();
    if (node.kind === "recipe") pen.arc(x, y, half, 0, 2 * Math.PI);
    else if (node.kind === "model") {
      const tip = half * 1.15;
      pen.moveTo(x, y - tip);
      pen.lineTo(x + tip, y);
      pen.lineTo(x, y + tip);
      pen.lineTo(x - tip, y);
      pen.closePath();
    } else if (node.kind === "folder") {
      pen.rect(x - half, y - half, half, half / 4);
      pen.rect(x - half, y - half * 0.75, 2 * half, 1.75 * half);
    } else pen.roundRect(x - half, y - half, 2 * half, 2 * half, half * 0.4);
  }

  function square(x: number, y: number, half: number, fill: string) {
    pen.fillStyle = color(fill);
    pen.fillRect(x - half, y - half, 2 * half, 2 * half);
  }

  function ring(x: number, y: number, radius: number, stroke: string, percent = 100) {
    pen.strokeStyle = color(stroke);
    pen.lineWidth = Math.max(3.5, 1.5 * pixel);
    pen.beginPath();
    pen.arc(x, y, radius, -Math.PI / 2, (percent / 50 - 0.5) * Math.PI);
    pen.stroke();
  }

  function badge(x: number, y: number, [tone, sign]: [string, string]) {
    if (zoom < FROM_ZOOM.signs) return square(x, y, Math.max(11, 0.6 * pixel), tone);
    pen.fillStyle = color(tone);
    pen.beginPath();
    pen.arc(x, y, 11, 0, 2 * Math.PI);
    pen.fill();
    pen.strokeStyle = color("on-color");
    pen.lineWidth = 2.5;
    pen.translate(x, y);
    pen.stroke(new Path2D(sign));
    pen.translate(-x, -y);
  }

  function shape(box: Placed) {
    const node = box.node.data.node as Item | Recipe;
    const { id } = node;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const half = Math.max(box.width / 2, 0.6 * pixel);
    const [status, doing, mark] = [statuses[id], work[id], marks[id]];
    const fill = appearance(node).color;
    const hollow = node.kind !== "recipe" && (node.virtual || isHollow(node, status));
    const alpha = stressed && !stressed.has(id) ? faint : 1;
    if (selected.has(id) || stressed?.has(id)) {
      pen.globalAlpha = selected.has(id) ? 0.45 : 0.2;
      square(x, y, half + Math.max(7, 1.5 * pixel), "accent");
    }
    if (node.kind !== "recipe" && node.partitioning) {
      pen.globalAlpha = alpha / 2;
      square(x, y - 14, half - 5, fill);
    }
    pen.globalAlpha = alpha;
    if (zoom < FROM_ZOOM.outlines) {
      if (hollow) pen.globalAlpha = alpha * 0.35;
      square(x, y, half, fill);
      pen.globalAlpha = alpha;
    } else {
      outline(node, x, y, half);
      pen.fillStyle = color(hollow ? "surface" : fill);
      pen.fill();
      pen.strokeStyle = color(fill);
      pen.lineWidth = Math.max(2, pixel);
      const dashed = hollow && !node.virtual && zoom >= FROM_ZOOM.signs;
      if (dashed) pen.setLineDash([8, 6]);
      if (hollow) pen.stroke();
      if (dashed) pen.setLineDash([]);
    }
    const sign =
      status && BADGES[status.state === "virtual" && status.reason ? "outdated" : status.state];
    if (sign && (!doing || node.kind === "recipe")) badge(x + half - 3, y - half + 3, sign);
    if (mark) ring(x, y, half * 1.4 + pixel, mark.tone);
    if (doing?.state === "running" && node.kind === "recipe") {
      const radius = half + Math.max(5, 3 * pixel);
      ring(x, y, radius, "line-strong");
      ring(x, y, radius, "accent", percentOf(doing.tally, percents[doing.activity]) || 25);
    }
    if (zoom < FROM_ZOOM.names || node.kind === "recipe") return;
    pen.fillStyle = color("text");
    const letters = [...node.name];
    const name = letters.length > 20 ? `…${letters.slice(-19).join("")}` : node.name;
    pen.fillText(name, x, y + half + 21);
  }

  // With room for a name whose node lies just outside.
  const reach = grown(region, Math.max(80, 14 * pixel));
  const boxes = [...scene.boxes.values()].filter(
    (box) => overlap(box, reach) && !elements.has(box.node.id),
  );
  if (zoom >= FROM_ZOOM.dots) dots();
  for (const box of boxes) zone(box);
  // A line of at most one pixel is far quicker to draw.
  pen.lineWidth = Math.max(1.5, pixel / devicePixelRatio);
  for (const each of scene.arrows) {
    const span = between(each.from, each.to);
    const seen = (span.width + span.height) * zoom >= 1 && overlap(span, reach);
    if (seen && !elements.has(each.edge.id)) arrow(each);
  }
  pen.font = `550 13.5px ${fontFamily}`;
  pen.textAlign = "center";
  for (const box of boxes) if (isShape(box)) shape(box);
}
