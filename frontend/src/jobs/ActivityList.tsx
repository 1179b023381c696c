import { foldedIn } from "../virtual/words";
import "./jobs.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Activity, Job } from "../api/types";
import { ActivityRow } from "./ActivityRow";

const ROW_HEIGHT = 35;
/** After the user has scrolled, the list leaves them there for this long. */
const HANDS_OFF_MS = 8000;

interface Props {
  job: Job;
  /** By default, all of the job's. */
  shown?: Activity[];
  /** Shows every log, and not only those that were opened. */
  allLogs?: boolean;
  /** The index of an activity to keep in view, unless the user is reading another. */
  follows?: number;
  /** Drawn in place of an activity's progress bar. */
  bar?: (activity: Activity) => ReactNode;
}

/** Draws only the rows in view, so that its cost does not grow with the job. */
export function ActivityList({ job, shown = job.activities, allLogs, follows = -1, bar }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const touched = useRef(0);
  const [opened, setOpened] = useState<Record<number, boolean>>({});
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    // The rows are there from the first drawing, before the list has been measured.
    initialRect: { width: 0, height: 6 * ROW_HEIGHT },
    overscan: 6,
    useFlushSync: false,
  });
  useEffect(() => {
    const list = scroller.current;
    const busy = list?.matches(":hover, :focus-within") || Date.now() < touched.current;
    if (follows >= 0 && !busy) rows.scrollToIndex(follows, { align: "center" });
  }, [follows, rows]);
  const unfinished = useMemo(() => unfinishedOutputs(job), [job]);
  const handsOff = () => (touched.current = Date.now() + HANDS_OFF_MS);
  return (
    <div className="activities" ref={scroller} onWheel={handsOff} onTouchMove={handsOff}>
      <ol aria-label="Activities" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const activity = shown[index] as Activity;
          const { position, state, started_at } = activity;
          return (
            <li
              key={position}
              ref={rows.measureElement}
              data-index={index}
              data-state={state}
              aria-posinset={index + 1}
              aria-setsize={shown.length}
              style={{ top: start }}
            >
              <ActivityRow
                job={job.id}
                activity={activity}
                note={noteOf(activity, unfinished)}
                open={opened[position] ?? (!!allLogs && started_at !== null)}
                onToggle={setOpened}
                bar={bar}
              />
            </li>
          );
        })}
      </ol>
    </div>
  );
}

function unfinishedOutputs(job: Job): Set<string> {
  const names = new Set<string>();
  for (const { finished_at, outputs } of job.activities) {
    if (!finished_at) for (const name of outputs) names.add(name);
  }
  return names;
}

function noteOf(activity: Activity, unfinished: Set<string>) {
  const { state, inputs, message, reason, explanation } = activity;
  const folded = activity.folded.length ? ` · ${foldedIn(activity.folded)}` : "";
  if (state === "done" && reason === "never_built") return `Newly built${folded}`;
  if (state !== "waiting") return message || explanation + folded;
  const awaited = Object.keys(inputs).filter((name) => unfinished.has(name));
  return `Waiting for ${awaited.join(", ")}`;
}
