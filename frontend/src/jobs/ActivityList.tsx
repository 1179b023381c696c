import "./jobs.css";
import { Progress, Tooltip, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronRight, TriangleAlert } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { Activity, Job } from "../api/types";
import { activityKey, useLive } from "../live/store";
import { count } from "../shell/format";
import { Elapsed, STATES, StateIcon } from "./parts";
import { useLog } from "./queries";

interface Props {
  job: Job;
  /** Shows every log, and not only those that were opened. */
  allLogs?: boolean;
  /** Drawn in place of an activity's progress bar. */
  bar?: (activity: Activity) => ReactNode;
}

export function ActivityList({ job, allLogs = false, bar }: Props) {
  const unfinished = new Set(
    job.activities.flatMap((each) => (each.finished_at ? [] : each.outputs)),
  );
  function noteOf({ state, inputs, message, explanation }: Activity): string {
    if (state !== "waiting") return message || explanation;
    return `Waiting for ${Object.keys(inputs)
      .filter((name) => unfinished.has(name))
      .join(", ")}`;
  }
  return (
    <ol className="activities" aria-label="Activities">
      {job.activities.map((activity) => (
        <Row
          key={activity.position}
          job={job.id}
          note={noteOf(activity)}
          {...{ activity, allLogs }}
          bar={bar?.(activity)}
        />
      ))}
    </ol>
  );
}

interface RowProps {
  job: number;
  activity: Activity;
  note: string;
  allLogs: boolean;
  bar: ReactNode;
}

const Row = memo(function Row({ job, activity, note, allLogs, bar }: RowProps) {
  const { state, position, rows, warnings } = activity;
  const [opened, setOpened] = useState(false);
  const live = useLive(({ percents }) => percents[activityKey(job, position)]);
  const percent = state === "running" ? (live ?? activity.percent ?? 0) : 100;
  const open = opened || (allLogs && activity.started_at !== null);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li data-state={state}>
      <UnstyledButton className="activity" aria-expanded={open} onClick={() => setOpened(!opened)}>
        <StateIcon state={state} />
        <b className="ellipsis">
          {activity.outputs.join(", ")} <span className="muted">{activity.partition}</span>
        </b>
        <span className="note">
          {warnings.length > 0 && (
            <Tooltip label={warnings.join(" ")}>
              <TriangleAlert size={14} color="var(--warn)" role="img" aria-label="Has warnings" />
            </Tooltip>
          )}
          <span className="ellipsis muted" title={note}>
            {note}
          </span>
        </span>
        {bar ?? (
          <span>
            {(state === "running" || state === "done") && (
              <Progress
                value={percent}
                size={6}
                color={state === "done" ? "green" : "blue"}
                aria-label="Progress"
              />
            )}
          </span>
        )}
        <span className="figure">
          {state === "running"
            ? `${percent}%`
            : rows === null
              ? STATES[state].label
              : count(rows, "row")}
        </span>
        <span className="figure muted">
          <Elapsed from={activity.started_at} to={activity.finished_at} />
        </span>
        <Chevron size={14} color="var(--muted)" />
      </UnstyledButton>
      {open && <Log job={job} position={position} />}
    </li>
  );
});

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

function Log({ job, position }: { job: number; position: number }) {
  const lines = useLog(job, position);
  return (
    <div className="log" role="log">
      {lines?.length === 0 && <span className="muted">Nothing is logged.</span>}
      {lines?.map((line, index) => (
        <div key={index} data-level={line.level}>
          <time className="muted">{clock.format(new Date(line.at))}</time>
          <span className="message">{line.text}</span>
        </div>
      ))}
    </div>
  );
}
