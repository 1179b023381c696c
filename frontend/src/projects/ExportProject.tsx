import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { fileSize } from "../shell/format";
import { DataChoice } from "./DataChoice";
import type { ProjectDialog } from "./known";

export function ExportProject({ project: { key, name }, onClose }: ProjectDialog) {
  const [data, setData] = useState(true);
  // A download cannot show why it was refused, so this asks first.
  const size = useQuery({
    queryKey: ["archive size", key],
    queryFn: () =>
      ok(api.GET("/api/v1/projects/{key}/archive-size/", { params: { path: { key } } })),
    gcTime: 0,
  });

  function download() {
    const href = `/api/v1/projects/${key}/archive/?data=${data}`;
    Object.assign(document.createElement("a"), { href, download: "" }).click();
    onClose();
  }

  return (
    <FormDialog
      title={`Export ${name}`}
      submit="Download"
      focusSubmit
      onSubmit={download}
      onClose={onClose}
      error={data ? size.error : null}
      disabled={data && !size.data}
    >
      <Text size="sm">One file, to keep or to import in another Flow Studio.</Text>
      <DataChoice data={data} onChange={setData} size={size.data && fileSize(size.data.size)} />
      <Text size="sm" c="dimmed">
        It leaves out earlier versions, jobs, history, passwords, and what sources read from the
        server or a database.
      </Text>
    </FormDialog>
  );
}
