/** The forms of the steps that have only a few settings. */
import { Group, Select, SimpleGrid } from "@mantine/core";
import { useParams } from "react-router";
import type { Graph } from "../../flow/graph";
import { useGraph } from "../../flow/queries";
import { OPTION_LABELS } from "../../schema/check/options";
import { messageAt, type PartProps } from "../faults";
import { Flag, NodeField, NodesField } from "../fields";
import { byName, scenariosNaming } from "../references";
import type { StepOf } from "../types";
import { inWords } from "../words";
import { PartitionsField } from "./PartitionsField";

const firstPartitioned = (graph: Graph, ids: string[]) =>
  ids.map((id) => graph.items.get(id)).find((item) => item?.partitioning);

export function CheckFlowForm({ value: step, set, faults }: PartProps<StepOf<"check_flow">>) {
  const graph = useGraph();
  return (
    <>
      <Group gap={8} wrap="nowrap" align="start">
        <NodesField
          label="Check"
          flex={1}
          placeholder={step.zone ? "The zone" : "The whole Flow"}
          nodes={graph.shapes}
          value={step.nodes}
          error={messageAt(faults, "nodes")}
          onChange={(nodes) => set({ nodes, zone: null })}
        />
        {(step.zone || graph.zones.size > 0) && (
          <NodeField
            label="Or a zone"
            w={220}
            clearable
            clearButtonProps={{ "aria-label": "No zone" }}
            nodes={graph.snapshot.zones}
            value={step.zone}
            error={messageAt(faults, "zone")}
            onChange={(zone) => set({ zone, nodes: [] })}
          />
        )}
      </Group>
      <SimpleGrid cols={2} spacing="xs">
        {OPTION_LABELS.map(([option, label, description]) => (
          <Flag
            key={option}
            {...{ label, description }}
            checked={step[option]}
            set={(checked) => set({ [option]: checked })}
          />
        ))}
      </SimpleGrid>
    </>
  );
}

export function PropagateForm({ value: step, set, faults }: PartProps<StepOf<"propagate">>) {
  const graph = useGraph();
  return (
    <>
      <NodeField
        label="Start from"
        placeholder="A dataset or recipe"
        description="The step fails if it leaves a recipe broken. It never takes a column for renamed."
        data-first
        nodes={[...graph.datasets, ...graph.snapshot.recipes]}
        value={step.node}
        error={messageAt(faults, "node")}
        onChange={(node) => node && set({ node })}
      />
      <Flag
        label="Build the datasets as well"
        checked={step.build}
        set={(build) => set({ build })}
      />
      <Flag
        label="Rebuild the inputs of pivots, and refresh their values"
        checked={step.rebuild_inputs}
        set={(rebuild_inputs) => set({ rebuild_inputs })}
      />
      <Flag
        label="Run the recipes whose columns only a run tells"
        checked={step.rebuild_runtime}
        set={(rebuild_runtime) => set({ rebuild_runtime })}
      />
      <PartitionsField
        item={firstPartitioned(graph, graph.beyond([step.node], "downstream"))}
        value={step.partitions}
        empty="Left empty, the latest of each dataset."
        error={messageAt(faults, "partitions")}
        onChange={(partitions) => set({ partitions })}
      />
    </>
  );
}

export function CheckDataForm({ value: step, set, faults }: PartProps<StepOf<"check_data">>) {
  const graph = useGraph();
  const having = graph.datasets
    .filter(({ checks }) => checks.some((each) => each.enabled))
    .map(({ id }) => id);
  const checked = step.datasets.length ? step.datasets : having;
  const lacking = step.datasets.filter((id) => !having.includes(id)).map((id) => graph.nameOf(id));
  const without = checked.length ? inWords(lacking) : "any dataset";
  return (
    <>
      <NodesField
        label="Datasets"
        placeholder="All that have checks"
        description={
          without &&
          `There are no checks yet on ${without}. Add them under Data checks, on a dataset's page.`
        }
        nodes={graph.datasets}
        value={step.datasets}
        error={messageAt(faults, "datasets")}
        onChange={(datasets) => set({ datasets })}
      />
      <PartitionsField
        item={firstPartitioned(graph, checked)}
        value={step.partitions}
        empty="Left empty, all partitions."
        error={messageAt(faults, "partitions")}
        onChange={(partitions) => set({ partitions })}
      />
      <Flag
        label="Fail on a warning too"
        checked={step.fail_on_warning}
        set={(fail_on_warning) => set({ fail_on_warning })}
      />
    </>
  );
}

/** The scenario, and all that run it by way of any others. */
function callersOf(graph: Graph, id: string): Set<string> {
  const found = new Set([id]);
  for (const each of found) {
    for (const caller of scenariosNaming(graph, new Set([each]))) found.add(caller.id);
  }
  return found;
}

export function RunScenarioForm({ value: step, set, faults }: PartProps<StepOf<"run_scenario">>) {
  const graph = useGraph();
  const own = useParams().id as string;
  const callers = callersOf(graph, own);
  const others = byName(graph).filter(({ id }) => id !== own);
  return (
    <Select
      label="Scenario"
      placeholder={others.length ? "Choose a scenario" : "The project has no other scenario"}
      description="It gets the same scheduled time. This step waits for it, and fails if it fails."
      data-first
      searchable
      data={others.map(({ id, name }) => ({
        value: id,
        label: callers.has(id) ? `${name} (it runs this one)` : name,
        disabled: callers.has(id),
      }))}
      value={step.scenario || null}
      error={messageAt(faults, "scenario")}
      onChange={(scenario) => scenario && set({ scenario })}
    />
  );
}
