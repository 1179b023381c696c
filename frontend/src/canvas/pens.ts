/** Pens that work in the Flow's coordinates, on a canvas that shows a region of it. */
import type { Region } from "./useRegion";

export type Pen = CanvasRenderingContext2D;

/** Clears the canvas. */
export function penFor(canvas: HTMLCanvasElement, { x, y, width, height, zoom }: Region) {
  const scale = zoom * devicePixelRatio;
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;
  const pen = canvas.getContext("2d") as Pen;
  pen.reset();
  pen.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
  return pen;
}

/**
 * Moves the picture from one region to another, and has the strips filled that this uncovers.
 * Gives false, and does nothing, where none of it can be kept.
 */
export function slide(
  canvas: HTMLCanvasElement,
  from: Region,
  to: Region,
  fill: (pen: Pen, strip: Region) => void,
): boolean {
  const scale = to.zoom * devicePixelRatio;
  const pixels = (length: number) => Math.round(length * scale);
  const { width, height } = canvas;
  const [dx, dy] = [pixels(from.x - to.x), pixels(from.y - to.y)];
  const [across, down] = [Math.abs(dx), Math.abs(dy)];
  const alike = from.zoom === to.zoom && pixels(to.width) === width && pixels(to.height) === height;
  if (!alike || across >= width || down >= height) return false;

  const pen = canvas.getContext("2d") as Pen;
  pen.save();
  pen.resetTransform();
  pen.globalAlpha = 1;
  pen.globalCompositeOperation = "copy";
  pen.drawImage(canvas, dx, dy);
  pen.restore();

  function uncover(left: number, top: number, wide: number, high: number) {
    if (!wide || !high) return;
    pen.save();
    pen.resetTransform();
    pen.beginPath();
    pen.rect(left, top, wide, high);
    pen.clip();
    pen.globalAlpha = 1;
    pen.setTransform(scale, 0, 0, scale, -to.x * scale, -to.y * scale);
    const [x, y] = [to.x + left / scale, to.y + top / scale];
    fill(pen, { x, y, width: wide / scale, height: high / scale, zoom: to.zoom });
    pen.restore();
  }
  uncover(dx > 0 ? 0 : width - across, 0, across, height);
  uncover(Math.max(dx, 0), dy > 0 ? 0 : height - down, width - across, down);
  return true;
}
