import { SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { EditDialog } from "../actions/EditDialog";
import { addSource, type Place } from "../actions/edits";
import { newId } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { useDetection } from "./detection";
import { PathFields } from "./PathFields";
import { nameFromFile } from "./uploading";
import { usePatternOffer } from "./usePatternOffer";

export function ServerFilesDialog({ place, onClose }: { place?: Place; onClose: () => void }) {
  const graph = useGraph();
  const navigate = useNavigate();
  const [id] = useState(newId);
  const [source, setSource] = useState({
    type: "files" as const,
    path: "",
    marker: null as string | null,
  });
  const [typed, setTyped] = useState<string | null>(null);
  const last = source.path.split("/").findLast((part) => part && !part.includes("*"));
  const name = typed ?? (last ? graph.freeName(nameFromFile(last)) : "");
  const offer = usePatternOffer(source.path ? source : null);
  const { partitioning, settled } = offer;
  const { detection, error } = useDetection(settled ? offer.source : null, undefined, partitioning);
  return (
    <EditDialog
      title="Files on the server"
      size={offer.fields ? 980 : 540}
      submit="Add dataset"
      disabled={!source.path || !name.trim() || !settled}
      edit={() => addSource(graph, id, name.trim(), offer.source ?? source, place, partitioning)}
      onSaved={() => navigate(paths.flow(graph.key, id), { replace: true })}
      onClose={onClose}
    >
      <SimpleGrid cols={offer.fields ? 2 : 1} spacing="xl">
        <Stack gap="sm">
          <PathFields value={source} onChange={(fields) => setSource({ ...source, ...fields })} />
          <TextInput label="Name" value={name} onChange={(event) => setTyped(event.target.value)} />
          {error && <Notice tone="warning">{error.message}</Notice>}
          {detection && (
            <Notice tone="good">
              Found {count(detection.files.length, "file")} with{" "}
              {count(detection.columns.length, "column")}.
            </Notice>
          )}
        </Stack>
        {offer.fields}
      </SimpleGrid>
    </EditDialog>
  );
}
