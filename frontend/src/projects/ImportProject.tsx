import { FileInput, Progress, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { sendFile } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../shell/FormDialog";
import { fileSize } from "../shell/format";
import { CopyMade } from "./CopyMade";
import { errorAt, KEY_HINT, refreshProjects, useKeys } from "./known";

export function ImportProject({ onClose }: { onClose: () => void }) {
  const keys = useKeys();
  const [file, setFile] = useState<File | null>(null);
  const [typedKey, setTypedKey] = useState<string | null>(null);
  const [percent, setPercent] = useState(0);
  const sending = useRef<AbortController>(null);
  useEffect(() => () => sending.current?.abort(), []);
  // An export names its file after the key.
  const key = typedKey ?? keys.free(file?.name.match(/^(\w[\w-]{0,49})\.flowstudio\b/)?.[1] ?? "");
  const send = useMutation({
    mutationFn: (archive: File) => {
      setPercent(0);
      sending.current = new AbortController();
      const [url, { signal }] = ["/api/v1/archives/", sending.current];
      return sendFile<Schemas["ProjectCopy"]>(url, archive, setPercent, signal, key ? { key } : {});
    },
    onSuccess: refreshProjects,
  });
  if (send.data) return <CopyMade verb="Imported" copy={send.data} onClose={onClose} />;
  const [refusedFile, refusedKey] = [errorAt(send.error, "file"), errorAt(send.error, "key")];
  return (
    <FormDialog
      title="Import a project"
      submit="Import"
      onSubmit={() => file && send.mutate(file)}
      onClose={onClose}
      error={refusedFile || refusedKey ? null : send.error}
      busy={send.isPending}
      dirty={send.isPending}
      disabled={!file || !!keys.problem(key)}
    >
      <FileInput
        label="Archive"
        description="A file that Export… made, here or in another Flow Studio."
        placeholder="Choose a file"
        accept=".zip"
        leftSection={<FileArchive size={15} />}
        value={file}
        error={refusedFile}
        disabled={send.isPending}
        onChange={(chosen) => {
          setFile(chosen);
          send.reset();
        }}
        data-autofocus
      />
      <TextInput
        label="Key"
        description={KEY_HINT}
        placeholder="As in the archive"
        value={key}
        error={keys.problem(key) ?? refusedKey}
        disabled={send.isPending}
        onChange={(event) => {
          setTypedKey(event.target.value);
          if (refusedKey) send.reset();
        }}
      />
      {send.isPending && file && (
        <Stack gap={4}>
          <Progress value={percent} animated={percent === 100} aria-label="Progress" />
          <Text size="sm" c="dimmed">
            {percent < 100
              ? `Sent ${Math.floor(percent)}% of ${fileSize(file.size)}`
              : "Unpacking and checking. This goes on if you close the dialog."}
          </Text>
        </Stack>
      )}
    </FormDialog>
  );
}
