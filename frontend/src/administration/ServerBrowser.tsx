import { ActionIcon, Anchor, Button, Group, NavLink, Paper, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeft, ChevronRight, File, Folder } from "lucide-react";
import { useState } from "react";
import { useMe } from "../accounts/useMe";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import { useGraph } from "../flow/queries";
import { ErrorNotice, Notice } from "../shell/Notice";

interface Props {
  path: string;
  onPick: (path: string) => void;
}

/** The folders that the project may read, and what is in them. */
export function ServerBrowser({ path, onPick }: Props) {
  const { key } = useGraph();
  const [trail, setTrail] = useState<string[]>([]);
  const folder = trail.at(-1);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: keys.derived(key, "server-files", folder),
    queryFn: async () => {
      const params = { path: { key }, query: { folder, limit: 500 } };
      return { folder, ...(await ok(api.GET("/api/v1/projects/{key}/server-files/", { params }))) };
    },
    placeholderData: keepPreviousData,
  });
  if (data && !data.folder && !data.total) return <NoFolders />;
  const entries = data?.entries ?? [];
  const more = data ? data.total - data.entries.length : 0;
  return (
    <Paper component="section" aria-label="Allowed folders" withBorder radius="md">
      <Group gap={6} px="xs" h={32} wrap="nowrap" style={{ borderBottom: "1px solid var(--line)" }}>
        {folder && (
          <ActionIcon
            size="sm"
            variant="subtle"
            color="gray"
            aria-label="Back"
            onClick={() => setTrail(trail.slice(0, -1))}
          >
            <ArrowLeft size={15} />
          </ActionIcon>
        )}
        <Text fz="sm" c="dimmed" truncate title={folder}>
          {folder ?? "Allowed folders"}
        </Text>
        {folder && (
          <Button
            size="compact-xs"
            variant="light"
            ml="auto"
            flex="none"
            onClick={() => onPick(folder)}
          >
            Use this folder
          </Button>
        )}
      </Group>
      <div style={{ maxHeight: 150, overflow: "auto" }}>
        <ErrorNotice error={error} />
        {entries.map((each) => (
          <NavLink
            key={each.path}
            component="button"
            type="button"
            py={3}
            noWrap
            label={data?.folder ? each.path.split("/").at(-1) : each.path}
            active={each.path === path}
            leftSection={each.is_folder ? <Folder size={15} /> : <File size={15} />}
            rightSection={each.is_folder && <ChevronRight size={14} />}
            onClick={() => {
              if (isPlaceholderData) return;
              if (each.is_folder) setTrail([...trail, each.path]);
              else onPick(each.path);
            }}
          />
        ))}
        {data && (more > 0 || !entries.length) && (
          <Text fz="sm" c="dimmed" px="sm" py={5}>
            {more > 0 && `And ${more.toLocaleString("en")} more. Type the path to reach them.`}
            {more === 0 && "Nothing in here."}
          </Text>
        )}
      </div>
    </Paper>
  );
}

function NoFolders() {
  const administrator = useMe().data?.administrator;
  return (
    <Notice tone="info" title="No folder on the server is allowed yet">
      {administrator ? (
        <Anchor href="/allowed-folders" target="_blank" underline="always" inherit>
          Allow a folder
        </Anchor>
      ) : (
        "Ask an administrator to allow one"
      )}
      , or upload the files.
    </Notice>
  );
}
