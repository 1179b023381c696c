import { Anchor, Checkbox, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { LookupsLost } from "../checks/lookups";
import type { Graph } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { specLabel, specOf } from "../partitions/specs";
import { dimensionsOf } from "../partitions/states";
import { ScenariosLosing } from "../scenarios/mentions";
import { FormDialog } from "../shell/FormDialog";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { EditDialog } from "./EditDialog";
import { listed, removal } from "./edits";

export function DeleteDialog({ ids, onClose }: { ids: string[]; onClose: () => void }) {
  // What is deleted is what was shown, even if the Flow changes while the dialog is open.
  const latest = useGraph();
  const [graph, setGraph] = useState(latest);
  const reach = (of: Graph) => String(ids.map((id) => of.readersOf(id).map((each) => each.id)));
  const overtaken = ids.every((id) => latest.node(id)) && reach(latest) !== reach(graph);
  const [withDownstream, setWithDownstream] = useState(false);
  const { gone, dependants, recipes, edit } = removal(graph, ids, withDownstream);
  const names = (list: string[]) =>
    list
      .slice(0, 12)
      .map((id) => graph.nameOf(id))
      .join(", ") + (list.length > 12 ? ", …" : "");
  const onlyZones = ids.every((id) => graph.zones.has(id));
  return (
    <EditDialog
      title={`Delete ${listed(graph, ids)}?`}
      submit="Delete"
      danger
      focusSubmit
      size={500}
      disabled={overtaken}
      {...{ edit, onClose }}
    >
      {overtaken && (
        <Notice tone="warning" title="What reads it has changed since this was shown">
          <Anchor component="button" type="button" inherit onClick={() => setGraph(latest)}>
            Show what would be deleted now
          </Anchor>
        </Notice>
      )}
      {onlyZones && <Text>Its datasets and recipes stay in the Flow.</Text>}
      {!onlyZones && !dependants.length && <Text>No other dataset depends on it.</Text>}
      {dependants.length > 0 && (
        <>
          <Notice
            tone="warning"
            title={`${count(dependants.length, "dataset depends", "datasets depend")} on it`}
          >
            {names(dependants)}
          </Notice>
          <Checkbox
            label="Delete these too"
            description="Otherwise they keep their data. One that loses its recipe can be given a new one."
            checked={withDownstream}
            onChange={(event) => setWithDownstream(event.target.checked)}
          />
        </>
      )}
      {recipes.length > 0 && (
        <Text className="message">
          {recipes.length > 1 ? "These recipes go" : "This recipe goes"} with it: {names(recipes)}.
        </Text>
      )}
      <LookupsLost {...{ graph, gone }} />
      <ScenariosLosing {...{ graph, gone }} />
      <Text size="sm" c="dimmed">
        Undo brings everything back, data included.
      </Text>
    </EditDialog>
  );
}

interface ClearProps {
  item: Item;
  /** By default all of the item. */
  partitions?: string[];
  onClose: () => void;
}

export function ClearDialog({ item, partitions, onClose }: ClearProps) {
  const { key, parents } = useGraph();
  const spec = partitions && specOf(partitions, dimensionsOf(item));
  const options = { params: { path: { key, item: item.id } }, body: { partitions: spec } };
  const clear = useMutation({
    mutationFn: () => ok(api.POST("/api/v1/projects/{key}/items/{item}/clear/", options)),
    onSuccess: onClose,
  });
  const [subject, object] = partitions?.[1] ? ["They", "them"] : ["It", "it"];
  return (
    <FormDialog
      title={`Clear ${partitions ? count(partitions.length, "partition") : item.kind === "model" ? "the active version" : "the data"} of ${item.name}?`}
      submit="Clear"
      danger
      focusSubmit
      onSubmit={clear.mutate}
      onClose={onClose}
      error={clear.error}
      busy={clear.isPending}
    >
      {spec && (
        <Text fw={550} className="message">
          {specLabel(spec, dimensionsOf(item))}
        </Text>
      )}
      <Text>
        {subject} will count as not built, and what reads {object} as outdated. Undo does not take
        this back: {parents.has(item.id) ? `build ${object} again` : "restore a version"} instead.
      </Text>
    </FormDialog>
  );
}
