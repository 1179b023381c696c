import { type DragEvent, useState } from "react";
import { useLocked } from "../access/readOnly";

/** Dragging the cards of a list of steps. Gives the props of the list, its items and their handles. */
export function useReordering(move: (from: number, to: number) => void) {
  /** `gap` is the position of the step above which it would land. */
  const [drag, setDrag] = useState<{ from: number; gap: number } | null>(null);
  const locked = useLocked();

  function onDragOver(event: DragEvent) {
    if (!drag) return;
    event.preventDefault();
    const boxes = [...event.currentTarget.querySelectorAll(".step")].map((card) =>
      card.getBoundingClientRect(),
    );
    const gap = boxes.filter((box) => box.top + box.height / 2 < event.clientY).length;
    if (gap !== drag.gap) setDrag({ ...drag, gap });
  }

  function onDrop(event: DragEvent) {
    if (!drag) return;
    event.preventDefault();
    move(drag.from, drag.gap - Number(drag.gap > drag.from));
    setDrag(null);
  }

  return {
    list: { onDragEnter: onDragOver, onDragOver, onDrop },
    item: (index: number) => ({
      "data-dragged": drag?.from === index || undefined,
      "data-gap": drag?.gap === index ? "above" : drag?.gap === index + 1 ? "below" : undefined,
    }),
    handle: (index: number) => ({
      draggable: !locked,
      onDragStart(event: DragEvent) {
        event.dataTransfer.effectAllowed = "move";
        event.dataTransfer.setData("application/x-step", String(index));
        setDrag({ from: index, gap: index });
      },
      onDragEnd: () => setDrag(null),
    }),
  };
}
