/** Steps and triggers as plain sentences. */
import type { Mode } from "../build/modes";
import type { Graph } from "../flow/graph";
import { count } from "../shell/format";
import { scheduleInWords } from "./triggers/schedules";
import type { Step, StepOf, Trigger } from "./types";

const MOST_NAMED = 4;

export function inWords(words: string[], type: Intl.ListFormatType = "conjunction"): string {
  const more = words.length - (MOST_NAMED - 1);
  const shown = more > 1 ? [...words.slice(0, MOST_NAMED - 1), `${more} more`] : words;
  return new Intl.ListFormat("en-GB", { type }).format(shown);
}

const names = (graph: Graph, ids: string[], type?: Intl.ListFormatType) =>
  inWords(
    ids.map((id) => graph.nameOf(id)),
    type,
  );

const BUILDS: Record<Mode, (what: string) => string> = {
  only: (what) => `Build only ${what}`,
  upstream: (what) => `Bring ${what} up to date`,
  "upstream-all": (what) => `Rebuild ${what}, with all that is upstream`,
  downstream: (what) => `Rebuild all that is downstream of ${what}`,
  outputs: (what) => `Bring the final outputs of ${what} up to date`,
  "outputs-all": (what) => `Rebuild the final outputs of ${what}, with all that they need`,
};

function build(graph: Graph, { all, zone, targets, mode }: StepOf<"build">): string {
  if (all) return BUILDS[mode](zone ? `the zone ${graph.nameOf(zone)}` : "the whole Flow");
  return targets.length ? BUILDS[mode](names(graph, targets)) : "Build…";
}

function action(graph: Graph, step: Step): string {
  switch (step.type) {
    case "build":
      return build(graph, step);
    case "check_flow": {
      const scope = step.zone ? [step.zone, ...step.nodes] : step.nodes;
      return `Check the consistency of ${names(graph, scope) || "the whole Flow"}`;
    }
    case "propagate":
      if (!step.node) return "Propagate a schema…";
      return `Propagate the schema from ${graph.nameOf(step.node)}${step.build ? ", and build" : ""}`;
    case "check_data":
      return `Run the data checks of ${names(graph, step.datasets) || "all datasets"}`;
    case "set_variables": {
      const set = step.variables.map((each) => each.name).filter(Boolean);
      return set.length ? `Set the variable${set[1] ? "s" : ""} ${inWords(set)}` : "Set variables…";
    }
    case "run_scenario":
      return step.scenario ? `Run the scenario ${graph.nameOf(step.scenario)}` : "Run a scenario…";
  }
}

export function stepInWords(graph: Graph, step: Step): string {
  const spec = "partitions" in step && step.partitions;
  return action(graph, step) + (spec ? `, for ${spec === "*" ? "all partitions" : spec}` : "");
}

export function pause(seconds: number): string {
  if (seconds && seconds % 3600 === 0) return count(seconds / 3600, "hour");
  return seconds && seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second");
}

/** How it differs from a step that runs once, while all goes well. */
export function conditionsInWords({ enabled, when, retries, retry_seconds }: Step): string[] {
  return [
    !enabled && "Disabled",
    when === "failure" && "Only after a failure",
    when === "always" && "Even after a failure",
    retries > 0 && `Up to ${count(retries, "retry", "retries")}, ${pause(retry_seconds)} apart`,
  ].filter((each) => each !== false);
}

export function triggerInWords(graph: Graph, trigger: Trigger): string {
  if (trigger.type === "schedule") return scheduleInWords(trigger.cron);
  return `When ${names(graph, trigger.sources, "disjunction") || "a source"} changes`;
}
