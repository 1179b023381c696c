import "../../build/build.css";
import { Group, Select, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { ApiError } from "../../api/client";
import type { BuildRequest } from "../../api/types";
import { ModePicker } from "../../build/ModePicker";
import { useSummary } from "../../build/usePlan";
import type { Graph } from "../../flow/graph";
import { useGraph } from "../../flow/queries";
import { count } from "../../shell/format";
import { messageAt, type PartProps } from "../faults";
import { Flag, NodesField } from "../fields";
import type { StepOf } from "../types";
import { usualSpec } from "./keywords";
import { PartitionsField } from "./PartitionsField";

type Step = StepOf<"build">;

// Neither can be an id.
const [CHOSEN, WHOLE] = ["-chosen", "-whole"];

const goesDown = ({ mode }: Step) => mode === "downstream" || mode.startsWith("outputs");

const fromSource = (graph: Graph, targets: string[]) =>
  targets.some((id) => graph.items.has(id) && !graph.parents.has(id));

const partitionedAmong = (graph: Graph, targets: string[]) =>
  graph
    .withSiblings(targets)
    .map((id) => graph.items.get(id))
    .find((item) => item?.partitioning);

/** With a mode and a spec that suit these targets. */
function withTargets(graph: Graph, step: Step, targets: string[]): Partial<Step> {
  if (goesDown(step)) return { targets };
  if (fromSource(graph, targets)) return { targets, mode: "outputs", stop_at_zone: false };
  const item = partitionedAmong(graph, targets);
  return { targets, partitions: item ? (step.partitions ?? usualSpec(item)) : null };
}

/** What the step would do now. A first plan, without the spec, tells whose partitions it names. */
function useOutlook(step: Step) {
  const graph = useGraph();
  const { targets, all, zone, mode, skip_missing, stop_at_zone, update_schemas } = step;
  const request: BuildRequest = {
    targets,
    all,
    zone,
    mode,
    skip_missing,
    stop_at_zone,
    update_schemas,
  };
  const ready = all || (targets.length > 0 && targets.every((id) => graph.node(id)));
  const [partitions] = useDebouncedValue(step.partitions, 250);
  // An earlier step may set a variable, so only a run can judge a spec that has one.
  const settled = ready && partitions === step.partitions && !partitions?.includes("${");
  const needs = useSummary(request, ready).data?.plan.partitionings;
  const item = needs ? graph.items.get(needs[0]?.items[0] ?? "") : partitionedAmong(graph, targets);
  const full = useSummary(partitions === null ? request : { ...request, partitions }, settled);
  const fresh = settled && !full.isPlaceholderData;
  const [plan, error] = fresh ? [full.data?.plan, full.error] : [];
  const problem = plan?.problems.find((each) => each.kind === "partitions");
  const refused = error instanceof ApiError && error.field === "partitions";
  const ofSpec = refused
    ? error.message
    : problem && (partitions ? problem.message : "Say which partitions to build, or * for all.");
  const obstacle = error ?? plan?.problems[0];
  return {
    item: ready ? item : undefined,
    ofSpec,
    obstacle: !ofSpec && obstacle?.message,
    total: obstacle ? undefined : plan?.total,
  };
}

export function BuildForm({ value: step, set, faults }: PartProps<Step>) {
  const graph = useGraph();
  const { item, ofSpec, obstacle, total } = useOutlook(step);
  const scopes = [
    { value: CHOSEN, label: "Chosen items" },
    { value: WHOLE, label: "The whole Flow" },
    ...[...graph.zones.keys()].map((id) => ({ value: id, label: `Zone ${graph.nameOf(id)}` })),
  ];
  function setScope(scope: string | null) {
    const [all, zone] = [scope !== CHOSEN, graph.zones.has(scope ?? "") ? scope : null];
    const mode = step.mode === "upstream-all" ? step.mode : "upstream";
    set({ all, zone, mode, targets: [], partitions: null, stop_at_zone: false });
  }
  return (
    <>
      <Group gap={8} wrap="nowrap" align="start">
        <Select
          label="Build"
          w={190}
          flex="none"
          data={scopes}
          value={step.all ? (step.zone ?? WHOLE) : CHOSEN}
          error={messageAt(faults, "zone")}
          onChange={setScope}
        />
        {!step.all && (
          <NodesField
            label="Items"
            flex={1}
            placeholder="Choose what to build"
            data-first
            nodes={graph.shapes}
            value={step.targets}
            error={messageAt(faults, "targets")}
            onChange={(targets) => set(withTargets(graph, step, targets))}
          />
        )}
      </Group>
      <div className="build modes">
        <ModePicker
          mode={step.mode}
          stopAtZone={step.stop_at_zone}
          onChange={(mode, stop_at_zone) => set({ mode, stop_at_zone })}
          withDirections={!step.all}
          onlyDownstream={fromSource(graph, step.targets)}
          withZones={graph.zones.size > 0 && (!step.all || !!step.zone)}
        />
      </div>
      <PartitionsField
        item={item}
        value={step.partitions}
        empty={step.all ? "Left empty, all partitions." : undefined}
        error={messageAt(faults, "partitions") ?? ofSpec}
        onChange={(partitions) => set({ partitions })}
      />
      <Group gap="lg">
        <Flag
          label="Update output schemas"
          checked={step.update_schemas}
          set={(update_schemas) => set({ update_schemas })}
        />
        {(step.skip_missing || graph.snapshot.items.some((each) => each.partitioning)) && (
          <Flag
            label="Leave out partitions whose inputs have gaps"
            checked={step.skip_missing}
            set={(skip_missing) => set({ skip_missing })}
          />
        )}
      </Group>
      <Text size="xs" c={obstacle ? "var(--warn)" : "dimmed"} className="message" mih={17}>
        {obstacle && `Run alone now, this step would fail. ${obstacle}`}
        {total === 0 && "Run alone now, this step would find nothing to build."}
        {!!total &&
          `Run alone now, this step would build ${count(total, "activity", "activities")}.`}
      </Text>
    </>
  );
}
