import { Progress, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ApiError } from "../api/client";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { escapeValue, valuesOf } from "../partitions/ids";
import { dimensionsOf } from "../partitions/states";
import { FormDialog } from "../shell/FormDialog";
import { count, fileSize } from "../shell/format";
import { same } from "../shell/lists";
import { notify } from "../shell/notify";
import { arrived, useUploads } from "../sources/useUploads";
import { editFiles } from "./files";
import type { Picked } from "./picking";

const EXAMPLES = { year: "2024", month: "2024-05", day: "2024-05-31", hour: "2024-05-31-13" };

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
  const dimensions = dimensionsOf(item);
  const suggested = dimensions.map((_, index) => (partition && valuesOf(partition)[index]) ?? "");
  const [values, setValues] = useState(suggested);
  // Null and the empty text cannot be typed, but files can go into such a partition as it is shown.
  const spec = same(values, suggested)
    ? partition
    : values.includes("")
      ? undefined
      : values.map(escapeValue).join("|");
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
      busy={isPending || (confirmed && !failed)}
      disabled={!!item.partitioning && !spec}
      dirty
      error={failed ?? (atField ? null : error)}
      onSubmit={submit}
      onClose={onClose}
    >
      {dimensions.map(({ name, period }, index) => (
        <TextInput
          key={name}
          label={`Partition: ${name}`}
          placeholder={period ? `Such as ${EXAMPLES[period]}` : undefined}
          data-autofocus={index === 0 || undefined}
          value={values[index]}
          error={atField && (index < dimensions.length - 1 || error.message)}
          onChange={(event) => setValues(values.with(index, event.target.value))}
        />
      ))}
      <Progress value={stored ? 100 : (100 * sent) / (total || 1)} aria-label="Progress" />
      <Text size="sm" c="dimmed">
        {fileSize(Math.round(sent))} of {fileSize(total)} sent. The folder changes only once all
        have arrived. A file replaces the one that has its path.
      </Text>
    </FormDialog>
  );
}
