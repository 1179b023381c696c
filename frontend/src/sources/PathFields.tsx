import { ActionIcon, TextInput } from "@mantine/core";
import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { ServerBrowser } from "../administration/ServerBrowser";

interface Paths {
  path: string;
  marker: string | null;
}

export function PathFields({
  value,
  onChange,
  markerError,
}: {
  value: Paths & { pattern?: string | null };
  markerError?: string;
  onChange: (paths: Paths) => void;
}) {
  const [browsing, setBrowsing] = useState(!value.path);
  return (
    <>
      <TextInput
        label="Path"
        description={
          typeof value.pattern === "string"
            ? "The folder on the server that the pattern starts at"
            : "A file, a folder or a glob on the server"
        }
        placeholder="/data/orders/*.csv"
        data-autofocus
        value={value.path}
        onChange={(event) => onChange({ marker: value.marker, path: event.target.value })}
        rightSection={
          <ActionIcon
            variant={browsing ? "light" : "subtle"}
            aria-label="Browse the server"
            title="Browse the server"
            aria-expanded={browsing}
            onClick={() => setBrowsing(!browsing)}
          >
            <FolderOpen size={15} />
          </ActionIcon>
        }
        rightSectionPointerEvents="all"
      />
      {browsing && (
        <ServerBrowser
          path={value.path}
          onPick={(path) => onChange({ marker: value.marker, path })}
        />
      )}
      <TextInput
        label="Marker file"
        description={
          value.pattern
            ? "Optional. A partition counts as changed only when this file changes. It may use %Y and the like"
            : "Optional. With one, the source counts as changed only when this file changes"
        }
        error={markerError}
        placeholder="/data/orders/_READY"
        value={value.marker ?? ""}
        onChange={(event) => onChange({ path: value.path, marker: event.target.value || null })}
      />
    </>
  );
}
