import { Button, type ButtonProps, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { api, ok } from "../../api/client";
import { keys, refresh } from "../../api/queryClient";
import type { Item } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { when } from "../../shell/format";
import { notifyError } from "../../shell/notify";

export function RefreshButton({
  item,
  label,
  ...look
}: { item: Item; label: string } & ButtonProps) {
  const { key, editable } = useGraph();
  const { mutate, isPending } = useMutation({
    mutationFn: async () => {
      const params = { path: { key, item: item.id } };
      await ok(api.POST("/api/v1/projects/{key}/items/{item}/refresh/", { params }));
      await refresh(keys.derived(key));
    },
    onError: notifyError,
  });
  if (!editable) return null;
  return (
    <Button
      leftSection={<RefreshCw size={13} />}
      loading={isPending}
      onClick={() => mutate()}
      {...look}
    >
      {label}
    </Button>
  );
}

/** What Explore shows and exports is a copy, which can be older than the database. */
export function CopyAge({ item, readAt }: { item: Item; readAt: string }) {
  return (
    <Group gap={4} wrap="nowrap" flex="none">
      <Text size="xs" c="dimmed">
        Read {when(readAt)}
      </Text>
      <RefreshButton item={item} label="Refresh" size="compact-xs" variant="subtle" />
    </Group>
  );
}
