import { Button, Group, Stack, Text } from "@mantine/core";
import { ForEditors } from "../access/readOnly";
import { DraftNotice } from "../flow/DraftNotice";
import { useGraph } from "../flow/queries";
import type { Standing } from "../flow/useDraft";
import { ErrorNotice } from "../shell/Notice";

interface Props {
  standing: Standing;
  /** What has to be done before saving. */
  unfinished: string | false | null | undefined;
  saveable: boolean;
  busy: boolean;
  error: Error | null;
  onDiscard: () => void;
  onSave: () => void;
}

export function SaveBar({ standing, unfinished, saveable, busy, error, onDiscard, onSave }: Props) {
  const { dirty } = standing;
  if (!useGraph().editable && !dirty) return null;
  return (
    <Stack gap="xs" className="settings-bar">
      <DraftNotice {...{ standing, onDiscard, onSave }} /> <ErrorNotice error={error} />
      <ForEditors>
        <Group gap="xs" justify="end" wrap="nowrap">
          <Text size="sm" c="dimmed" mr="auto">
            {dirty && (unfinished || "Unsaved changes")}
          </Text>
          {dirty && (
            <Button variant="default" onClick={onDiscard}>
              Discard
            </Button>
          )}
          <Button disabled={!saveable} loading={busy} onClick={onSave}>
            Save
          </Button>
        </Group>
      </ForEditors>
    </Stack>
  );
}
