import { Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { CopyMade } from "./CopyMade";
import { DataChoice } from "./DataChoice";
import { errorAt, KEY_HINT, keyFrom, type ProjectDialog, refreshProjects, useKeys } from "./known";

export function DuplicateProject({ project, onClose }: ProjectDialog) {
  const keys = useKeys();
  const [typedName, setTypedName] = useState<string | null>(null);
  const [typedKey, setTypedKey] = useState<string | null>(null);
  const [data, setData] = useState(true);
  const name = typedName ?? `${project.name.slice(0, 190)} (copy)`;
  const key = typedKey ?? keys.free(keyFrom(typedName ?? `${project.key.slice(0, 45)} copy`));
  const duplicate = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/v1/projects/{key}/duplicate/", {
          params: { path: { key: project.key } },
          body: { key, name: name.trim(), data },
        }),
      ),
    onSuccess: refreshProjects,
  });
  if (duplicate.data) return <CopyMade verb="Created" copy={duplicate.data} onClose={onClose} />;
  const refusedKey = errorAt(duplicate.error, "key");
  return (
    <FormDialog
      title={`Duplicate ${project.name}`}
      submit="Duplicate"
      onSubmit={duplicate.mutate}
      onClose={onClose}
      error={refusedKey ? null : duplicate.error}
      busy={duplicate.isPending}
      disabled={!name.trim() || !key || !!keys.problem(key)}
    >
      <Text size="sm">
        A copy to try things in. Building or deleting it leaves the original as it is, and its
        writes to tables are turned off.
      </Text>
      <TextInput
        label="Name"
        maxLength={200}
        value={name}
        onChange={(event) => setTypedName(event.target.value)}
        data-autofocus
      />
      <TextInput
        label="Key"
        description={KEY_HINT}
        value={key}
        error={keys.problem(key) ?? refusedKey}
        onChange={(event) => {
          setTypedKey(event.target.value);
          if (refusedKey) duplicate.reset();
        }}
      />
      <DataChoice data={data} onChange={setData} />
    </FormDialog>
  );
}
