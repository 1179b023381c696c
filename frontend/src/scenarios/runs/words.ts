/** Runs in a few words. */
import { STATES } from "../../jobs/parts";
import { count } from "../../shell/format";
import type { RunSummary } from "../types";

export function progressOf({ state, ended, total, warnings }: RunSummary): string {
  if (state === "running" && ended < total) return `Running step ${ended + 1} of ${total}`;
  return (
    STATES[state].label + (state === "done" && warnings ? `, ${count(warnings, "warning")}` : "")
  );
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
