/** Runs in a few words. */
import { STATES } from "../../jobs/parts";
import { count, when } from "../../shell/format";
import type { RunSummary } from "../types";

export function progressOf({ state, ended, total, warnings }: RunSummary): string {
  if (state === "running" && ended < total) return `Running step ${ended + 1} of ${total}`;
  return (
    STATES[state].label + (state === "done" && warnings ? `, ${count(warnings, "warning")}` : "")
  );
}

/** For a run that makes up for another time. Several of them can begin within a minute. */
export function asOf({ created_at, scheduled_at }: RunSummary): string | null {
  const apart = Math.abs(Date.parse(created_at) - Date.parse(scheduled_at)) >= 60_000;
  return apart ? `As of ${when(scheduled_at)}` : null;
}

/** Follows "Started". */
export function startedBy({ trigger, author }: RunSummary): string {
  const starters = {
    manual: `by ${author ?? "hand"}`,
    api: author ? `by ${author}, through the API` : "through the API",
    command: "by the command line",
    schedule: "by its schedule",
    source: "by a changed source",
    scenario: "by another scenario",
  };
  return starters[trigger];
}
