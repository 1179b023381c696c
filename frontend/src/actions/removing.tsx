import { Checkbox, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { EditDialog } from "./EditDialog";
import { listed, removal } from "./edits";

export function DeleteDialog({ ids, onClose }: { ids: string[]; onClose: () => void }) {
  // What is deleted is what was shown, even if the Flow changes while the dialog is open.
  const [graph] = useState(useGraph());
  const [withDownstream, setWithDownstream] = useState(false);
  const { dependants, recipes, edit } = removal(graph, ids, withDownstream);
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
      {...{ edit, onClose }}
    >
      {onlyZones && <Text>Its datasets and recipes stay in the Flow.</Text>}
      {!onlyZones && !dependants.length && <Text>Nothing else depends on it.</Text>}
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
      <Text size="sm" c="dimmed">
        Undo brings everything back, data included.
      </Text>
    </EditDialog>
  );
}

export function ClearDialog({ item, onClose }: { item: Item; onClose: () => void }) {
  const { key } = useGraph();
  const params = { path: { key, item: item.id } };
  const clear = useMutation({
    mutationFn: () => ok(api.POST("/api/v1/projects/{key}/items/{item}/clear/", { params })),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={`Clear the data of ${item.name}?`}
      submit="Clear"
      danger
      focusSubmit
      onSubmit={clear.mutate}
      onClose={onClose}
      error={clear.error}
      busy={clear.isPending}
    >
      <Text>
        It will count as not built, and what reads it as outdated. Undo does not take this back:
        build it again instead.
      </Text>
    </FormDialog>
  );
}
