import { Button, Stack, Switch, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useGraph } from "../flow/queries";
import { DimensionsEditor } from "../settings/DimensionsEditor";
import { alike, type Dimension, newDimension } from "../settings/dimensions";
import { FoundPartitions } from "../settings/FoundPartitions";
import { dimensionsIn } from "../settings/repartitioning";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { DependencyField } from "./DependencyField";
import { type Dependency, dependencyOf } from "./dependencies";
import { Section } from "./form";
import { writes } from "./kinds";
import { inputOf, usePreview } from "./preview";
import { Tester } from "./Tester";
import type { RecipeEditing } from "./useRecipeEditing";

interface Props {
  editing: RecipeEditing;
  result: ReturnType<typeof usePreview>;
  picker: ReactNode;
}

const USUAL_WORDS = {
  label: "Partition the output",
  on: "The recipe runs once for each partition",
  off: "The recipe runs once, and makes one whole dataset",
};
const MODEL_WORDS = {
  label: "Train one model for each partition",
  on: "Scoring a partition uses its own model",
  off: "One model learns from the partitions that are chosen below",
};

export function PartitionsSection({ editing, result: { preview, stale }, picker }: Props) {
  const graph = useGraph();
  const { draft, change } = editing;
  const { partitioning, dependencies } = draft;
  const output = partitioning?.dimensions ?? [];
  const words = writes(draft.type, "model") ? MODEL_WORDS : USUAL_WORDS;
  const redispatch = !!draft.settings.redispatch;
  const inputs = [...new Set(draft.inputs.flatMap((each) => graph.items.get(each.item) ?? []))];
  // Prepare's steps may make the column to split by. While it is wrong, the preview has none.
  const settings = { ...draft.settings, redispatch: false };
  const unsplit = usePreview(
    { ...inputOf(draft), type: draft.type, settings, partitioning: null },
    redispatch,
  );
  const partitioned = inputs.filter((each) => each.partitioning);
  const problem = preview?.problem ?? null;
  const [place, faultyInput, faultyDimension] = problem?.field?.split(".") ?? [];
  const stray =
    place === "dependencies" &&
    !dimensionsIn(graph, faultyInput).some((each) => each.name === faultyDimension);

  function turnOn() {
    const own = editing.outputs[0]?.item?.partitioning;
    const first = partitioned[0]?.partitioning?.dimensions;
    change({ partitioning: own ?? alike(first ?? [newDimension([])]) });
  }

  function depend(item: string, { name }: Dimension, dependency: Dependency | undefined) {
    const { [name]: _, ...others } = dependencies[item] ?? {};
    const given = dependency ? { ...others, [name]: dependency } : others;
    change({ dependencies: { ...dependencies, [item]: given } });
  }

  return (
    <Section title="Partitions">
      {!redispatch && (
        <Switch
          label={words.label}
          description={partitioning ? words.on : words.off}
          checked={!!partitioning}
          error={
            problem?.field === "settings" &&
            problem.message.includes("${partition.") &&
            problem.message
          }
          onChange={(event) => (event.target.checked ? turnOn() : change({ partitioning: null }))}
        />
      )}
      {partitioning && (
        <DimensionsEditor
          value={output}
          onChange={(dimensions) => change({ partitioning: { ...partitioning, dimensions } })}
          columns={
            redispatch
              ? unsplit.preview?.columns.length
                ? unsplit.preview.columns
                : (inputs[0]?.schema ?? [])
              : undefined
          }
          error={place === "partitioning" || place === "outputs" ? problem?.message : undefined}
        />
      )}
      {editing.notes.length > 0 && (
        <Notice tone="info" title="When you save">
          {editing.notes.join("\n")}
        </Notice>
      )}
      {preview?.split && (
        <>
          <Text size="sm">It makes {count(preview.split_total ?? 0, "partition")}.</Text>
          <FoundPartitions
            partitions={preview.split}
            total={preview.split_total ?? 0}
            height={140}
          />
        </>
      )}
      {partitioned.map((input) => (
        <Stack key={input.id} gap={8} my={4}>
          <Text size="sm" fw={600} truncate>
            What {partitioning ? "each run" : "it"} reads of {input.name}
          </Text>
          {dimensionsIn(graph, input.id).map((dimension) => {
            const here = faultyInput === input.id && faultyDimension === dimension.name;
            return (
              <DependencyField
                key={dimension.name}
                {...{ input, dimension, output }}
                value={dependencyOf(dependencies, input.id, dimension)}
                onChange={(dependency) => depend(input.id, dimension, dependency)}
                problem={here ? problem : null}
              />
            );
          })}
        </Stack>
      ))}
      {partitioning && !redispatch && !partitioned.length && inputs.length > 0 && (
        <Text size="sm" c="dimmed">
          No input is partitioned, so each run reads all of their rows.
        </Text>
      )}
      {stray && !stale && (
        <Notice>
          <div>{problem?.message}</div>
          <Button size="compact-sm" variant="default" mt={6} onClick={() => change({})}>
            Remove that dependency
          </Button>
        </Notice>
      )}
      {partitioned.length > 0 && <Tester {...{ preview, stale, picker }} />}
    </Section>
  );
}
