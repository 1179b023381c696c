import { Button, Group, Stack, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import type { Item } from "../api/types";
import { SchemaOffer } from "../schema/SchemaOffer";
import { ErrorNotice } from "../shell/Notice";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { FilesFields, FilesSummary, ReadingFields } from "../sources/SourceSettings";
import { PartitioningFields } from "./PartitioningFields";
import { PartitioningOutcome } from "./PartitioningOutcome";
import { useSettings } from "./useSettings";
import "./settings.css";

export function SettingsTab({ item }: { item: Item }) {
  const editing = useSettings(item);
  const { draft, dirty, saveable, busy, submit, offer, detection } = editing;
  const { source } = draft;
  useHotkeys([["mod+S", () => saveable && !busy && submit()]], [], true);
  return (
    <div className="settings">
      <div className="settings-columns">
        <Stack gap="md">
          {source && <FilesFields {...{ item, source, editing }} />}
          <PartitioningFields {...{ item, editing }} />
          {source && detection?.found.format !== "parquet" && (
            <ReadingFields {...{ item, source, editing }} />
          )}
        </Stack>
        <Stack gap="lg" className="settings-outcome">
          {source && <FilesSummary {...{ item, source, editing }} />}
          <PartitioningOutcome {...{ item, editing }} />
        </Stack>
      </div>
      <Stack gap="xs" className="settings-bar">
        <ErrorNotice error={editing.error} />
        <Group gap="xs" justify="end" wrap="nowrap">
          <Text size="sm" c="dimmed" mr="auto">
            {dirty && (editing.unfinished || "Unsaved changes")}
          </Text>
          {dirty && (
            <Button variant="default" onClick={editing.discard}>
              Discard
            </Button>
          )}
          <Button disabled={!saveable} loading={busy} onClick={submit}>
            Save
          </Button>
        </Group>
      </Stack>
      {offer && <SchemaOffer {...offer} />}
      <UnsavedGuard dirty={dirty} />
    </div>
  );
}
