import { TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { EditDialog } from "../actions/EditDialog";
import { addItem, type Place } from "../actions/edits";
import { newId } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { paths } from "../shell/paths";

export function NewFolderDialog({ place, onClose }: { place?: Place; onClose: () => void }) {
  const graph = useGraph();
  const navigate = useNavigate();
  const [id] = useState(newId);
  const [typed, setTyped] = useState(() => graph.freeName("files"));
  const name = typed.trim();
  const taken = !!name && !graph.items.has(id) && graph.freeName(name) !== name;
  return (
    <EditDialog
      title="New folder"
      submit="Create"
      disabled={!name || taken}
      edit={() => addItem(graph, { kind: "folder", id, name }, place)}
      onSaved={() => navigate(paths.flow(graph.key, id), { replace: true })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="It holds any files, such as images or documents, for Python recipes to read."
        maxLength={100}
        data-autofocus
        value={typed}
        error={taken && "This name is taken."}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTyped(event.target.value)}
      />
    </EditDialog>
  );
}
