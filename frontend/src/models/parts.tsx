/** What the tabs of a model's page share. */

import { Badge, Button, Group, Select, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Brain, Check, Play, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import { listed } from "../actions/edits";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { idLabel } from "../partitions/ids";
import { usePartitions } from "../partitions/queries";
import { FormDialog } from "../shell/FormDialog";
import { notify } from "../shell/notify";
import { Placeholder } from "../shell/Placeholder";
import type { ModelVersion } from "./queries";
import { training } from "./training";
import { beatsBaseline, METRICS, mainMetric, metricText } from "./words";

export interface TabProps {
  model: Item;
  partition?: string;
}

export function PartitionSelect({ model, partition }: TabProps) {
  const [, setParams] = useSearchParams();
  const partitions = usePartitions(model).data?.partitions;
  const ids = new Set([partition ?? [], partitions?.map((each) => each.id) ?? []].flat());
  return (
    model.partitioning && (
      <Select
        aria-label="Partition"
        placeholder="All partitions"
        w={260}
        searchable
        clearable
        clearButtonProps={{ "aria-label": "Show all partitions" }}
        limit={200}
        nothingFoundMessage="No partition has this text"
        data={[...ids].map((id) => ({ value: id, label: idLabel(id) }))}
        value={partition ?? null}
        onChange={(id) => setParams(id ? { partition: id } : {})}
      />
    )
  );
}

export function NotTrained({ model, partition }: TabProps) {
  const buildable = useGraph().parents.has(model.id);
  return (
    <>
      {buildable && <StatusNotice node={model} onlyTrouble />}
      <Placeholder
        icon={Brain}
        title={`${partition ? idLabel(partition) : model.name} is not trained yet`}
        text={
          buildable
            ? "Each training makes a version, and its results show here."
            : "Add a Train recipe to a dataset, and choose this model as its output."
        }
      >
        {buildable && (
          <ForEditors>
            <Button
              leftSection={<Play size={15} />}
              onClick={training(model, undefined, partition).run}
            >
              Train it now…
            </Button>
          </ForEditors>
        )}
      </Placeholder>
    </>
  );
}

/** A version's deciding metric, beside the baseline's. */
export function MainMetric({ version: { summary, problem } }: { version: ModelVersion }) {
  if (!summary) return <span className="muted">{problem}</span>;
  const { metric } = summary;
  const { value, baseline } = mainMetric(summary) ?? {};
  return (
    <>
      {METRICS[metric].label} <b>{metricText(metric, value)}</b>{" "}
      <span className="muted">baseline {metricText(metric, baseline)}</span>
      {beatsBaseline(summary) === false && (
        <Group gap={4} c="var(--warn)" fz="xs" wrap="nowrap">
          <TriangleAlert size={13} /> No better than the baseline
        </Group>
      )}
    </>
  );
}

/** Says that a version is the active one, or offers to make it so. */
export function Activation(props: { model: Item; version: ModelVersion; compact?: boolean }) {
  const { model, version, compact } = props;
  const [asking, setAsking] = useState(false);
  return (
    <>
      {version.active ? (
        <Badge
          color="green"
          variant="light"
          size={compact ? "md" : "lg"}
          tt="none"
          fw={600}
          leftSection={<Check size={12} strokeWidth={3} />}
        >
          Active
        </Badge>
      ) : (
        <ForEditors>
          <Button
            variant="default"
            size={compact ? "compact-xs" : "sm"}
            disabled={!version.summary}
            onClick={() => setAsking(true)}
          >
            Make active…
          </Button>
        </ForEditors>
      )}
      {asking && <Activate {...{ model, version }} onClose={() => setAsking(false)} />}
    </>
  );
}

function Activate(props: { model: Item; version: ModelVersion; onClose: () => void }) {
  const { model, version, onClose } = props;
  const graph = useGraph();
  const { key } = graph;
  const which = `${version.number} of ${version.partition ? idLabel(version.partition) : model.name}`;
  const params = { path: { key, item: model.id, version: version.id } };
  const { mutate, error, isPending } = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/v1/projects/{key}/items/{item}/model-versions/{version}/activate/", {
          params,
        }),
      ),
    onSuccess() {
      refresh(keys.derived(key));
      notify(`Version ${which} is active`);
      onClose();
    },
  });
  const scores = graph.readersOf(model.id).flatMap((each) => each.outputs);
  return (
    <FormDialog
      title={`Make version ${which} active?`}
      submit="Make active"
      focusSubmit
      busy={isPending}
      onSubmit={mutate}
      {...{ error, onClose }}
    >
      <Text size="sm" className="message">
        Scoring uses it from now on. Scores that another version made become outdated
        {scores.length > 0 && `: build ${listed(graph, scores)} again to renew them`}.
      </Text>
      <Text size="sm" c="dimmed">
        No version is deleted, so you can go back. The next training makes its own version active.
      </Text>
    </FormDialog>
  );
}
