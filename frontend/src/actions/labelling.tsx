/** Dialogs that name, describe and group nodes. None of these outdates anything. */
import { TagsInput, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import type { FlowNode } from "../api/types";
import { update } from "../flow/editing";
import { type Graph, labelOf } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { EditDialog } from "./EditDialog";
import { createZone, type Place } from "./edits";

interface Props {
  node: FlowNode;
  onClose: () => void;
}

function NameInput(props: {
  value: string;
  onChange: (name: string) => void;
  description?: string;
}) {
  return (
    <TextInput
      {...props}
      label="Name"
      maxLength={100}
      data-autofocus
      onFocus={(event) => event.target.select()}
      onChange={(event) => props.onChange(event.target.value)}
    />
  );
}

function zoneClash(graph: Graph, name: string, own?: string): Error | null {
  const taken = graph.snapshot.zones.some(
    (zone) => zone.id !== own && labelOf(zone).toLowerCase() === name.toLowerCase(),
  );
  return taken ? new Error(`There is a zone ${name} already.`) : null;
}

export function RenameDialog({ node, onClose }: Props) {
  const graph = useGraph();
  const [typed, setTyped] = useState(labelOf(node));
  const name = typed.trim();
  const clash = node.kind === "zone" ? zoneClash(graph, name, node.id) : null;
  const inCode = graph.readersOf(node.id).some((recipe) => recipe.type === "sql");

  function edit() {
    const operations = [update(node.id, node.kind === "zone" ? { title: name } : { name })];
    // A recipe that is named after its output follows it.
    const parent = graph.parents.get(node.id);
    if (parent?.name === `compute_${node.name}` && name.toLowerCase() !== node.name.toLowerCase()) {
      operations.push(update(parent.id, { name: graph.freeName(`compute_${name}`) }));
    }
    return { summary: `Rename ${labelOf(node)} to ${name}`, operations };
  }

  return (
    <EditDialog
      title={`Rename ${labelOf(node)}`}
      submit="Rename"
      disabled={!name || !!clash}
      error={clash}
      {...{ edit, onClose }}
    >
      <NameInput
        value={typed}
        onChange={setTyped}
        description={
          inCode
            ? "SQL recipes that read it keep working, under the name that they use now."
            : undefined
        }
      />
    </EditDialog>
  );
}

export function DescribeDialog({ node: picked, onClose }: Props) {
  const graph = useGraph();
  // The menu may have been open since before another person's edit.
  const [node] = useState(graph.node(picked.id) ?? picked);
  const [description, setDescription] = useState(node.description);
  const [tags, setTags] = useState(node.tags);
  const edit = () => ({
    summary: `Describe ${labelOf(node)}`,
    operations: [update(node.id, { description, tags })],
  });
  return (
    <EditDialog
      title={`Describe ${labelOf(node)}`}
      dirty={description !== node.description || tags !== node.tags}
      submit="Save"
      {...{ edit, onClose }}
    >
      <Textarea
        label="Description"
        rows={4}
        data-autofocus
        value={description}
        onChange={(event) => setDescription(event.target.value)}
      />
      <TagsInput
        label="Tags"
        placeholder="Type one and press Enter"
        data={[...new Set(graph.shapes.flatMap((each) => each.tags))]}
        value={tags}
        onChange={setTags}
      />
    </EditDialog>
  );
}

export function ZoneDialog({
  ids,
  place,
  onClose,
}: {
  ids: string[];
  place?: Place;
  onClose: () => void;
}) {
  const graph = useGraph();
  const [name, setName] = useState("");
  const clash = zoneClash(graph, name.trim());
  const edit = () => createZone(graph, name.trim(), ids, place);
  return (
    <EditDialog
      title="Create zone"
      submit="Create"
      disabled={!name.trim() || !!clash}
      error={clash}
      {...{ edit, onClose }}
    >
      <NameInput
        value={name}
        onChange={setName}
        description={ids.length ? undefined : "Then drag datasets into it, or use Move to zone."}
      />
    </EditDialog>
  );
}
