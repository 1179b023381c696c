import { ActionIcon, Anchor, Group, Switch, Text } from "@mantine/core";
import { Pencil, Trash2 } from "lucide-react";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import type { Item, Schemas } from "../api/types";
import { Listing } from "../explore/tables";
import { quickEdit, update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { count, formatNumber } from "../shell/format";
import { patched, without } from "../shell/lists";
import { columnsOf, type DataCheck, TYPES } from "./drafts";
import { runPath, Verdict } from "./standing";

type Summary = Schemas["DataCheckSummary"];

interface Props {
  item: Item;
  summaries?: Summary[];
  onEdit: (position: number) => void;
}

export function CheckList({ item, summaries, onEdit }: Props) {
  const graph = useGraph();
  const store = (verb: string, checks: DataCheck[]) =>
    quickEdit(graph, {
      summary: `${verb} a data check of ${item.name}`,
      operations: [update(item.id, { checks })],
    });
  const body = item.checks.map((check, at) => {
    const summary = summaries?.[at];
    const plain = [TYPES[check.type].label, columnsOf(check).join(", ")].filter(Boolean).join(": ");
    const rule = summary?.rule ?? plain;
    const { enabled, name } = check;
    return [
      <Switch
        key="enabled"
        size="xs"
        aria-label={`Run ${name || rule}`}
        checked={enabled}
        disabled={!graph.editable}
        onChange={() =>
          store(enabled ? "Disable" : "Enable", patched(item.checks, at, { enabled: !enabled }))
        }
      />,
      <Text key="rule" size="sm" c={enabled ? undefined : "dimmed"}>
        {name && <b>{name}: </b>}
        {rule}
      </Text>,
      check.level === "error" ? "Error" : "Warning",
      enabled ? summary && <Result key="result" {...{ item, summary }} /> : "Disabled",
      <ForEditors key="actions">
        <Group gap={2} justify="end" wrap="nowrap">
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Edit ${name || rule}`}
            onClick={() => onEdit(at)}
          >
            <Pencil size={15} />
          </ActionIcon>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Remove ${name || rule}`}
            onClick={() => store("Remove", without(item.checks, at))}
          >
            <Trash2 size={15} />
          </ActionIcon>
        </Group>
      </ForEditors>,
    ];
  });
  return <Listing head={["On", "Check", "Level", "Current data", ""]} body={body} />;
}

function Result({ item, summary }: { item: Item; summary: Summary }) {
  const { key } = useGraph();
  const { problem, failure, passed, failed } = summary;
  if (problem) {
    return (
      <>
        <Verdict state="misfit">Does not fit</Verdict>
        <Text size="xs" c="dimmed">
          {problem.message}
        </Text>
      </>
    );
  }
  if (!failure) {
    const where = item.partitioning ? ` in ${count(passed, "partition")}` : "";
    return (
      <Verdict state={passed ? "passed" : "unchecked"}>
        {passed ? `Passed${where}` : "Not checked"}
      </Verdict>
    );
  }
  const { level, run, position, offending, partition } = failure;
  const what = offending ? count(offending, "offending row") : "Failed";
  const more = failed > 1 && ` and in ${formatNumber(failed - 1)} more`;
  return (
    <Verdict state={level}>
      <Anchor component={Link} to={runPath(key, item.id, run, position)} inherit>
        {what}
        {partition && ` in ${idLabel(partition)}`}
      </Anchor>
      {more}
    </Verdict>
  );
}
