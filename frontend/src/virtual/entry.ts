/** Making datasets virtual, and storing them again. */
import { queryOptions } from "@tanstack/react-query";
import { Ghost, Save } from "lucide-react";
import type { Action } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import { listed } from "../actions/edits";
import { api, ok } from "../api/client";
import { queryClient } from "../api/queryClient";
import type { Item } from "../api/types";
import { type Edit, quickEdit, update } from "../flow/editing";
import type { Graph } from "../flow/graph";

/** By id: why each of these items cannot be virtual, for those that cannot. */
export function obstaclesQuery({ key, revision }: Graph, items: string[]) {
  const options = { params: { path: { key } }, body: { items } };
  return queryOptions({
    queryKey: ["virtual obstacles", key, revision, items],
    queryFn: async () =>
      (await ok(api.POST("/api/v1/projects/{key}/virtual-obstacles/", options))).obstacles,
    gcTime: 0,
  });
}

export function settingVirtual(graph: Graph, items: Item[], virtual: boolean): Edit {
  const ids = items.map((item) => item.id);
  const names = ids.length > 3 ? `${ids.length} datasets` : listed(graph, ids);
  return {
    summary: virtual ? `Make ${names} virtual` : `Store ${names} again`,
    operations: ids.map((id) => update(id, { virtual })),
  };
}

function storing(graph: Graph, items: Item[]): Action {
  return {
    label: "Store again",
    icon: Save,
    run: () => quickEdit(graph, settingVirtual(graph, items, false)),
  };
}

export function togglingVirtual(graph: Graph, item: Item): Action {
  if (item.virtual) return storing(graph, [item]);
  const query = obstaclesQuery(graph, [item.id]);
  return {
    label: "Make virtual",
    icon: Ghost,
    hint: "Computed when it is read, and not stored",
    disabled: queryClient.getQueryData(query.queryKey)?.[item.id],
    obstacle: {
      queryKey: [...query.queryKey, "one"],
      queryFn: async () => (await queryClient.fetchQuery(query))[item.id] ?? false,
    },
    run: () => quickEdit(graph, settingVirtual(graph, [item], true)),
  };
}

/** For a selection or a zone. A zone stands for its datasets. */
export function togglingAllVirtual(graph: Graph, ids: string[]): Action[] {
  const chosen = new Set(ids);
  const datasets = graph.snapshot.items.filter(
    (item) => item.kind === "dataset" && (chosen.has(item.id) || chosen.has(item.zone ?? "")),
  );
  const items = datasets.filter((item) => !item.virtual);
  const virtual = datasets.filter((item) => item.virtual);
  const making: Action = {
    label: "Make virtual…",
    icon: Ghost,
    main: "secondary",
    disabled: !items.length && (virtual.length ? "All are virtual" : "Only for datasets"),
    run: () => openDialog({ kind: "virtual", items }),
  };
  return virtual.length ? [making, { ...storing(graph, virtual), main: "secondary" }] : [making];
}
