import { Button, CloseButton, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Download, FileQuestion } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { fileSize } from "../shell/format";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { type Chosen, type Entry, fileUrl, nameOf } from "./files";

interface Props {
  item: Item;
  chosen: Chosen;
  entry: Entry;
  onClose: () => void;
}

/** Text is shown as text and a picture as an image, so no file can run as a page. */
export function FilePane({ item, chosen, entry, onClose }: Props) {
  const { key } = useGraph();
  const [damaged, setDamaged] = useState(false);
  const query = { ...chosen, path: entry.path };
  const params = { path: { key, item: item.id }, query };
  const { data, error } = useQuery({
    // Not among what is derived: the bytes of one hash never change.
    queryKey: [...keys.project(key), "file", entry.sha256],
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/items/{item}/files/preview/", { params })),
    staleTime: Infinity,
  });
  const url = fileUrl(key, item, "content", query);

  function content() {
    if (!data) return error ? <Placeholder title="No preview" text={error.message} /> : <Waiting />;
    if (data.kind === "text") return <pre>{data.text}</pre>;
    if (data.kind === "image" && !damaged) {
      // The fragment keeps the browser from showing the picture that had this path before.
      return (
        <img src={`${url}#${entry.sha256}`} alt={entry.path} onError={() => setDamaged(true)} />
      );
    }
    const text = "Only text and pictures are shown here. Download it to open it.";
    return <Placeholder icon={FileQuestion} title="No preview" text={text} />;
  }

  return (
    <section className="fill file-pane" aria-label="Preview">
      <Group className="title-bar" gap="sm" wrap="nowrap">
        <div className="ellipsis">
          <Text fw={600} size="sm" truncate title={entry.path}>
            {nameOf(entry.path)}
          </Text>
          <Text c="dimmed" size="xs">
            {fileSize(entry.size)}
            {data?.truncated && " · Only its beginning is shown"}
          </Text>
        </div>
        <Button
          component="a"
          href={url}
          download
          variant="default"
          size="xs"
          ml="auto"
          flex="none"
          leftSection={<Download size={14} />}
        >
          Download
        </Button>
        <CloseButton aria-label="Close the preview" onClick={onClose} />
      </Group>
      <div className="fill file-content">{content()}</div>
    </section>
  );
}
