import { Progress, Tooltip, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronRight, TriangleAlert } from "lucide-react";
import { type Dispatch, memo, type ReactNode, type SetStateAction } from "react";
import type { Activity } from "../api/types";
import { FailureLink } from "../checks/standing";
import { activityKey, useLive } from "../live/store";
import { count } from "../shell/format";
import { Elapsed, STATES, StateIcon } from "./parts";
import { useLog } from "./queries";

interface Props {
  job: number;
  activity: Activity;
  note: string;
  open: boolean;
  onToggle: Dispatch<SetStateAction<Record<number, boolean>>>;
  bar?: (activity: Activity) => ReactNode;
}

export const ActivityRow = memo(function ActivityRow(props: Props) {
  const { job, activity, note, open, onToggle, bar } = props;
  const { state, position, outputs, partition, warnings } = activity;
  const live = useLive(({ percents }) => percents[activityKey(job, position)]);
  const percent = state === "running" ? (live ?? activity.percent ?? 0) : 100;
  const wide = !bar && state !== "running" && state !== "done";
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <>
      <UnstyledButton
        className="activity"
        aria-expanded={open}
        onClick={() => onToggle((opened) => ({ ...opened, [position]: !open }))}
      >
        <StateIcon state={state} />
        <span className="subject">
          <b className="ellipsis">{outputs.join(", ")}</b>{" "}
          {partition !== null && (
            <span className="ellipsis muted" title={partition}>
              {partition}
            </span>
          )}
        </span>
        <span className="note" data-wide={wide || undefined}>
          {warnings.length > 0 && (
            <Tooltip label={warnings.join(" ")}>
              <TriangleAlert size={14} color="var(--warn)" role="img" aria-label="Has warnings" />
            </Tooltip>
          )}
          <span className="ellipsis muted" title={note}>
            {note}
          </span>
        </span>
        {!wide &&
          (bar?.(activity) ?? (
            <Progress
              value={percent}
              size={6}
              color={state === "done" ? "green" : "blue"}
              aria-label="Progress"
            />
          ))}
        <span className="figure">{state === "running" ? `${percent}%` : outcome(activity)}</span>
        <span className="figure muted">
          <Elapsed from={activity.started_at} to={activity.finished_at} />
        </span>
        <Chevron size={14} color="var(--muted)" />
      </UnstyledButton>
      {open && <Log job={job} position={position} />}
    </>
  );
});

function outcome({ state, rows, files }: Activity): string {
  if (rows !== null) return count(rows, "row");
  return files === null ? STATES[state].label : count(files, "file");
}

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

function Log({ job, position }: { job: number; position: number }) {
  const lines = useLog(job, position);
  return (
    <div className="log" role="log">
      {lines?.length === 0 && <span className="muted">Nothing is logged.</span>}
      {lines?.map((line, index) => (
        <div key={index} data-level={line.level}>
          <time className="muted">{clock.format(new Date(line.at))}</time>
          <span className="message">
            {line.text}
            <FailureLink link={line.data_check}>See what it found</FailureLink>
          </span>
        </div>
      ))}
    </div>
  );
}
