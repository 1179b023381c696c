import { Button, Tooltip } from "@mantine/core";
import { CalendarClock } from "lucide-react";
import { openDialog } from "../actions/Dialogs";
import type { BuildRequest } from "../api/types";
import { useGraph } from "../flow/queries";
import { newStep } from "./steps/catalogue";
import type { StepOf } from "./types";

/** A step has one spec, so targets with different ones get a step each. Null if that cannot be. */
function stepsFor(request: BuildRequest): StepOf<"build">[] | null {
  const { partitions_by_item: specs = {}, targets = [], zone = null, ...rest } = request;
  const step = { ...newStep("build"), ...rest, targets, zone };
  const named = Object.keys(specs);
  if (!named.length) return [step];
  if (request.mode?.startsWith("outputs") || !named.every((id) => targets.includes(id)))
    return null;
  const specOf = (id: string) => specs[id] ?? null;
  return [...new Set(targets.map(specOf))].map((partitions) => ({
    ...step,
    partitions,
    targets: targets.filter((id) => specOf(id) === partitions),
  }));
}

/** The Build dialog's way to a scenario. `request` is null until it is known. */
export function ScenarioFromBuild({ request }: { request: BuildRequest | null }) {
  const graph = useGraph();
  const steps = request && stepsFor(request);
  const subject = request?.targets?.[0] ?? request?.zone;
  const name = `build_${subject ? graph.node(subject)?.name : "all"}`;
  const why = "A step takes one choice of partitions, and this build needs several.";
  return (
    <Tooltip
      label={request && !steps ? why : "To run this build on a schedule, or when a source changes"}
    >
      <Button
        variant="subtle"
        size="compact-sm"
        flex="none"
        leftSection={<CalendarClock size={14} />}
        data-disabled={!steps || undefined}
        aria-disabled={!steps}
        onClick={() => steps && openDialog({ kind: "new-scenario", name, steps })}
      >
        Make a scenario…
      </Button>
    </Tooltip>
  );
}
