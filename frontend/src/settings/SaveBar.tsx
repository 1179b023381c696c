import { Button, Group, Stack, Text } from "@mantine/core";
import { ErrorNotice } from "../shell/Notice";

interface Props {
  dirty: boolean;
  /** What has to be done before saving. */
  unfinished: string | false | null | undefined;
  saveable: boolean;
  busy: boolean;
  error: Error | null;
  onDiscard: () => void;
  onSave: () => void;
}

export function SaveBar({ dirty, unfinished, saveable, busy, error, onDiscard, onSave }: Props) {
  return (
    <Stack gap="xs" className="settings-bar">
      <ErrorNotice error={error} />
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
    </Stack>
  );
}
