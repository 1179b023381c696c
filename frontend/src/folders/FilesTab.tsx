import { Anchor, Button, Pagination, Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download, FilePlus2, FolderOpen, SearchX, TextCursorInput, Trash2 } from "lucide-react";
import { type DragEvent, useEffect, useState } from "react";
import { Link } from "react-router";
import type { Action } from "../actions/actions";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useSetParams } from "../explore/useUrl";
import { useGraph } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { Notice } from "../shell/Notice";
import { notifyError } from "../shell/notify";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { type Asked, EntryDialog } from "./EntryDialog";
import { EntryList } from "./EntryList";
import { FilePane } from "./FilePane";
import { type Entry, fileUrl, saveUrl, whyNotFillable } from "./files";
import { ELSEWHERE, PlaceBar } from "./PlaceBar";
import { dropped, pick, uploadTo } from "./picking";
import type { Browsed } from "./useBrowsed";

const PAGE = 100;

export function FilesTab({ item, browsed }: { item: Item; browsed: Browsed }) {
  const graph = useGraph();
  const { key } = graph;
  const { chosen, filled, under, search, file, page } = browsed;
  const setParams = useSetParams();
  const [asked, setAsked] = useState<Asked | null>(null);
  const [dragging, setDragging] = useState(false);
  const query = { ...chosen, under, search, offset: (page - 1) * PAGE, limit: PAGE };
  const params = { path: { key, item: item.id }, query };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: keys.derived(key, "files", item.id, query),
    queryFn: async () => ({
      ...(await ok(api.GET("/api/v1/projects/{key}/items/{item}/files/", { params }))),
      under,
    }),
    placeholderData: keepPreviousData,
    enabled: filled,
  });
  const pastTheEnd = page > 1 && !isPlaceholderData && data?.entries.length === 0;
  useEffect(() => {
    if (pastTheEnd) setParams({ page: null }, true);
  }, [pastTheEnd, setParams]);
  const fixed = whyNotFillable(graph, item) || (!!chosen.version && "This is an earlier version");
  const previewed =
    filled && !isPlaceholderData && data?.entries.find((e) => e.kind === "file" && e.path === file);

  function actionsFor(entry: Entry): Action[] {
    const { path } = entry;
    const isFile = entry.kind === "file";
    const url = isFile
      ? fileUrl(key, item, "content", { ...chosen, path })
      : fileUrl(key, item, "zip", { ...chosen, under: path });
    function replace() {
      const picking = pick("file").then((found) => found.map((each) => ({ ...each, path })));
      uploadTo(item, picking, "", chosen.partitions);
    }
    const edits = [
      ...(isFile ? [{ label: "Replace…", icon: FilePlus2, run: replace }] : []),
      { label: "Rename…", icon: TextCursorInput, run: () => setAsked({ verb: "Rename", entry }) },
      { label: "Delete…", icon: Trash2, run: () => setAsked({ verb: "Delete", entry }) },
    ];
    return [
      { label: isFile ? "Download" : "Download as a zip", icon: Download, run: () => saveUrl(url) },
      ...(graph.editable ? edits : []).map((each) => ({ ...each, disabled: fixed })),
    ];
  }

  function drop(event: DragEvent) {
    setDragging(false);
    if (!event.dataTransfer.types.includes("Files")) return;
    if (fixed) notifyError(new Error(`Nothing was uploaded. ${fixed}.`));
    else uploadTo(item, dropped(event.dataTransfer), under, chosen.partitions);
  }

  function content() {
    if (filled && error) return <Placeholder title="No files to show" text={error.message} />;
    if (browsed.waiting || (filled && !data)) return <Waiting />;
    if (!filled && graph.parents.has(item.id)) {
      const text = "Build it, and its files show here.";
      return <Placeholder icon={FolderOpen} title={`${item.name} is not built`} text={text} />;
    }
    if (filled && search && !data?.total) {
      return <Placeholder icon={SearchX} title="No file has this text in its path" />;
    }
    if (!filled || !data?.total) {
      const text = fixed ? undefined : "Drop files or whole folders here.";
      return (
        <Placeholder
          icon={FolderOpen}
          title={filled ? "No files here" : "No files yet"}
          text={text}
        >
          {!fixed && (
            <Button
              variant="default"
              onClick={() => uploadTo(item, pick("files"), under, chosen.partitions)}
            >
              Choose files…
            </Button>
          )}
        </Placeholder>
      );
    }
    return (
      <div className="fill entries-page" aria-busy={isPlaceholderData}>
        <EntryList
          entries={data.entries}
          selected={file}
          under={data.under}
          actionsFor={actionsFor}
          onOpen={({ kind, path }) =>
            kind === "file"
              ? setParams({ file: path }, !!file)
              : setParams({ ...ELSEWHERE, under: path })
          }
        />
        <Pagination
          m="md"
          hideWithOnePage
          total={Math.ceil(data.total / PAGE)}
          value={page}
          onChange={(next) => setParams({ page: String(next), file: null })}
        />
      </div>
    );
  }

  return (
    <section
      className="fill files"
      aria-label="Files"
      data-dragging={(dragging && !fixed) || undefined}
      onDragOver={(event) => setDragging(event.dataTransfer.types.includes("Files"))}
      onDragLeave={() => setDragging(false)}
      onDrop={drop}
    >
      <Stack gap={8} className="notices">
        {chosen.version ? (
          <Notice tone="info">
            This is an earlier version.{" "}
            <Anchor component={Link} to={paths.folder(key, item.id)} inherit underline="always">
              Show the current files
            </Anchor>
          </Notice>
        ) : (
          <StatusNotice node={item} onlyTrouble />
        )}
      </Stack>
      {filled && <PlaceBar {...{ item, browsed }} />}
      <div className="fill across">
        {content()}
        {previewed && (
          <FilePane
            key={previewed.sha256}
            {...{ item, chosen }}
            entry={previewed}
            onClose={() => setParams({ file: null })}
          />
        )}
      </div>
      {asked && (
        <EntryDialog
          {...asked}
          item={item}
          partitions={chosen.partitions}
          onClose={() => setAsked(null)}
        />
      )}
    </section>
  );
}
