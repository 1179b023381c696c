/** The parts of a dataset's settings that only a source has. */
import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { openDialog } from "../actions/Dialogs";
import type { FileSource, Item, Source } from "../api/types";
import { DifferenceView } from "../schema/DifferenceView";
import { usePropagate } from "../schema/editor/PropagatingDialog";
import { Card } from "../settings/Card";
import type { SettingsEditing } from "../settings/useSettings";
import { count } from "../shell/format";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { ErrorNotice } from "../shell/Notice";
import { FileColumnField } from "./FileColumnField";
import { PathFields } from "./PathFields";
import type { ReadSettings } from "./preview";
import { Questions, Warnings } from "./Questions";
import { ReadFields } from "./ReadFields";
import { RemedyOffer } from "./remedies";
import { pickFiles } from "./useUploads";

interface Props {
  item: Item;
  source: FileSource;
  editing: SettingsEditing;
}

export function FilesFields({ item, source, editing }: Props) {
  const problem = editing.stale ? null : editing.trial?.problem;

  async function addFiles() {
    const files = await pickFiles();
    if (files.length) openDialog({ kind: "files", item, files });
  }

  return (
    <Card title="Files">
      {source.type === "files" ? (
        <PathFields
          value={source}
          markerError={problem?.field === "source.marker" ? problem.message : undefined}
          onChange={(paths) => editing.set({ source: { ...source, ...paths } })}
        />
      ) : (
        <div>
          <div style={{ maxHeight: 160, overflow: "auto" }}>
            {source.files.map((file, index) => (
              <Group key={file.id} justify="space-between" wrap="nowrap" mih={30}>
                <Text truncate>{file.name}</Text>
                {source.files.length > 1 && (
                  <RemoveButton
                    label={`Remove ${file.name}`}
                    onClick={() =>
                      editing.set({ source: { ...source, files: without(source.files, index) } })
                    }
                  />
                )}
              </Group>
            ))}
          </div>
          {!editing.dirty && <AddButton label="Add or replace files…" onClick={addFiles} />}
        </div>
      )}
      <FileColumnField
        source={source}
        error={editing.unreadable}
        onChange={changing(source, editing)}
      />
    </Card>
  );
}

export function SourceSummary({
  item,
  source,
  editing,
}: Omit<Props, "source"> & { source: Source }) {
  const { detection, unreadable, difference, dirty } = editing;
  const inDatabase = source.type === "sql";
  const propagate = usePropagate(item);
  return (
    <Stack gap="xs">
      <Title order={2}>{inDatabase ? "What the database gives" : "What the files hold"}</Title>
      <ErrorNotice error={unreadable} />
      {!detection && !unreadable && <Text c="dimmed">Not read yet.</Text>}
      {detection && (
        <Text c="dimmed">
          {!inDatabase && `${count(detection.files.length, "file")} with `}
          {count(detection.columns.length, "column")}
          {difference
            ? ". Compared with the dataset's schema:"
            : item.schema && !detection.update
              ? ", as the dataset's schema says."
              : "."}
        </Text>
      )}
      {detection && !dirty && (
        <RemedyOffer remedy={{ item: item.id, missing: detection.missing, question: null }} />
      )}
      {difference && <DifferenceView difference={difference.difference} />}
      {difference && !dirty && (
        <Group gap="xs">
          {propagate && (
            <Button onClick={async () => (await editing.store([difference])) && propagate()}>
              Update and propagate
            </Button>
          )}
          <Button variant="light" onClick={() => editing.store([difference])}>
            Update the schema
          </Button>
        </Group>
      )}
      {inDatabase ? (
        detection && <Warnings doubts={detection} />
      ) : (
        <Questions doubts={detection} source={source} onChange={changing(source, editing)} />
      )}
    </Stack>
  );
}

export function ReadingFields({ source, editing }: Props) {
  if (editing.detection?.found.format === "parquet") return null;
  return (
    <Card title="Reading">
      <ReadFields
        source={source}
        detection={editing.detection}
        error={editing.unreadable}
        onChange={changing(source, editing)}
      />
    </Card>
  );
}

const changing = (source: Source, editing: SettingsEditing) => (fields: ReadSettings) =>
  editing.set({ source: { ...source, ...fields } as Source });
