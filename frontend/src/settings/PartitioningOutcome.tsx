import { Anchor, Group, Loader, Stack, Text, Title } from "@mantine/core";
import { Link } from "react-router";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { ErrorNotice, Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { FoundPartitions, UnmatchedFiles } from "./FoundPartitions";
import { patternOf } from "./patterns";
import type { SettingsEditing } from "./useSettings";

const AT_FIELDS = [
  "source.pattern",
  "source.marker",
  "source.probe",
  "source.query",
  "partitioning",
];

/** The partitions that the draft gives, and what saving it does. */
export function PartitioningOutcome({ item, editing }: { item: Item; editing: SettingsEditing }) {
  const { key, parents } = useGraph();
  const { draft, trial, stale, filled } = editing;
  const parent = parents.get(item.id);
  const notes = [
    ...editing.notes,
    ...(filled?.difference.added ?? []).map(
      ({ name }) => `The column ${name} is added, filled from each file's path.`,
    ),
    ...(filled?.difference.removed ?? []).map(
      ({ name }) => `The column ${name} is removed, as only the pattern filled it.`,
    ),
  ];

  function content() {
    if (editing.unfinished) return <Text c="dimmed">{editing.unfinished}</Text>;
    if (!trial) return <ErrorNotice error={editing.trialError} />;
    if (AT_FIELDS.includes(trial.problem?.field ?? "")) {
      return <Text c="dimmed">None until the marked setting is put right.</Text>;
    }
    if (trial.problem) return <ErrorNotice error={trial.problem} />;
    if (trial.partitions) {
      const none = patternOf(draft.source) ? "No file matches the pattern." : "It has no rows yet.";
      return (
        <>
          {!trial.total && <Text c="dimmed">{none}</Text>}
          <FoundPartitions partitions={trial.partitions} total={trial.total ?? 0} height={180} />
          <UnmatchedFiles files={trial.unmatched} />
        </>
      );
    }
    if (draft.redispatch) {
      return <Text c="dimmed">They can be listed once {editing.input?.name} is built.</Text>;
    }
    if (item.kind === "folder" && !parent) {
      return <Text c="dimmed">Each upload asks which partition its files go into.</Text>;
    }
    return (
      parent && (
        <Text c="dimmed">
          Its recipe runs once for each partition that you build. Choose what each run reads in{" "}
          <Anchor component={Link} to={paths.recipe(key, parent.id)} underline="always">
            {parent.name}
          </Anchor>
          .
        </Text>
      )
    );
  }

  const total = !editing.unfinished && trial?.total;
  return (
    <>
      {draft.partitioning && (
        <Stack component="section" aria-label="Partitions" aria-busy={stale} gap="xs">
          <Group gap="xs">
            <Title order={2}>{total ? count(total, "partition") : "Partitions"}</Title>
            {stale && <Loader size={14} aria-label="Updating" />}
          </Group>
          {content()}
        </Stack>
      )}
      {notes.length > 0 && (
        <Notice tone="info" title="When you save">
          {notes.map((note) => (
            <div key={note}>{note}</div>
          ))}
        </Notice>
      )}
    </>
  );
}
