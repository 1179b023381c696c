import { Progress, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ApiError } from "../api/client";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { SpecField } from "../partitions/SpecField";
import { FormDialog } from "../shell/FormDialog";
import { count, fileSize } from "../shell/format";
import { notify } from "../shell/notify";
import { arrived, useUploads } from "../sources/useUploads";
import { editFiles } from "./files";
import type { Picked } from "./picking";

interface Props {
  item: Item;
  files: Picked[];
  /** The one to suggest. */
  partition?: string;
  onClose: () => void;
}

/** Sends the files, then adds them as one version. It asks only for a partition. */
export function FolderUploadDialog({ item, files, partition, onClose }: Props) {
  const { key } = useGraph();
  const [sending, setSending] = useState(() => files.map((each) => each.file));
  const [spec, setSpec] = useState(partition ?? "");
  const [confirmed, setConfirmed] = useState(!item.partitioning);
  const uploads = useUploads(sending);
  const stored = arrived(uploads);
  const what = files.length === 1 ? files[0]?.path : count(files.length, "file");
  const { mutate, error, isPending, isIdle, reset } = useMutation({
    mutationFn: () =>
      editFiles(key, item, {
        partitions: item.partitioning ? spec : null,
        put: files.map(({ path }, index) => ({ path, upload: stored?.[index]?.id ?? "" })),
      }),
    onSuccess({ replaced }) {
      const note = `, replacing ${count(replaced, "file")}. Versions has what was there before`;
      notify(`Uploaded ${what}${replaced ? note : ""}`);
      onClose();
    },
    onError: () => setConfirmed(false),
  });
  const due = confirmed && !!stored && isIdle;
  useEffect(() => {
    if (due) mutate();
  }, [due, mutate]);

  const failed = uploads.find((each) => each.error)?.error;
  const total = uploads.reduce((sum, { file }) => sum + file.size, 0);
  const sent = uploads.reduce((sum, { file, percent }) => sum + (file.size * percent) / 100, 0);
  const atField = error instanceof ApiError && error.field === "partitions";
  function submit() {
    if (failed) setSending([...sending]);
    reset();
    setConfirmed(true);
  }
  return (
    <FormDialog
      title={`Upload ${what} to ${item.name}`}
      submit={failed ? "Try again" : "Upload"}
      size={item.partitioning ? 560 : undefined}
      busy={isPending || (confirmed && !failed)}
      disabled={!!item.partitioning && !spec.trim()}
      dirty
      error={failed ?? (atField ? null : error)}
      onSubmit={submit}
      onClose={onClose}
    >
      {item.partitioning && (
        <SpecField
          item={item}
          label="Into the partition"
          spec={spec}
          shortcuts={{}}
          error={atField && error.message}
          onChange={setSpec}
        />
      )}
      <Progress value={stored ? 100 : (100 * sent) / (total || 1)} aria-label="Progress" />
      <Text size="sm" c="dimmed">
        {fileSize(Math.round(sent))} of {fileSize(total)} sent. The folder changes only once all
        have arrived. A file replaces the one that has its path.
      </Text>
    </FormDialog>
  );
}
