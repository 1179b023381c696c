/** What a tool beside the canvas says about nodes. */
import "./marks.css";
import { Tooltip } from "@mantine/core";
import { useViewportStore } from "@xyflow/react";
import type { LucideIcon } from "lucide-react";
import { type CSSProperties, useEffect } from "react";
import { shallow } from "zustand/shallow";
import { useCanvas } from "./store";

export interface Mark {
  tone: "good" | "warn" | "bad" | "accent" | "code" | "muted";
  icon: LucideIcon;
  /** A word or two, shown above the node. */
  caption?: string;
  /** Its tooltip, and its name for a screen reader. */
  label: string;
}

/** Shows these marks, by node id, while the caller is mounted. */
export function useMarks(marks: Record<string, Mark>) {
  useEffect(() => {
    const before = useCanvas.getState().marks;
    const kept = Object.entries(marks).map(([id, mark]) => [
      id,
      shallow(before[id], mark) ? before[id] : mark,
    ]);
    const next = Object.fromEntries(kept);
    if (!shallow(before, next)) useCanvas.setState({ marks: next });
  }, [marks]);
  useEffect(() => () => useCanvas.setState({ marks: {} }), []);
}

/** The worst first. */
const TONES: Mark["tone"][] = ["bad", "warn", "code", "accent", "good", "muted"];

/** The mark of a node, or the worst among those of a collapsed zone. */
export function NodeMark({ ids }: { ids: string[] }) {
  const mark = useCanvas(
    ({ marks }) =>
      ids
        .flatMap((id) => marks[id] ?? [])
        .sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone))[0],
  );
  return mark ? <Ring mark={mark} /> : null;
}

function Ring({ mark: { tone, icon: Icon, caption, label } }: { mark: Mark }) {
  // It grows as the view zooms out, in a few steps so that zooming seldom draws it again.
  const growth = useViewportStore(({ transform: [, , zoom] }) =>
    zoom > 0.6 ? 1 : zoom > 0.3 ? 1.8 : 3.2,
  );
  const style = { "--tone": `var(--${tone})`, "--growth": growth } as CSSProperties;
  const near = growth === 1;
  const pill = (
    <span role="img" aria-label={label} title={near ? undefined : label}>
      <Icon size={11} strokeWidth={3} />
      {near && caption && <span className="ellipsis">{caption}</span>}
    </span>
  );
  return (
    <div className="mark" data-tone={tone} style={style}>
      {/* From afar a thousand are in view, and that many tooltips are slow to draw. */}
      {near ? (
        <Tooltip label={label} openDelay={80}>
          {pill}
        </Tooltip>
      ) : (
        pill
      )}
    </div>
  );
}
