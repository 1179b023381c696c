import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item, Schemas } from "../api/types";
import { latestGraph, useGraph } from "../flow/queries";

export type ModelVersion = Schemas["ModelVersion"];

interface Wanted {
  partition?: string;
  active?: boolean;
  offset?: number;
  limit: number;
}

export function useModelVersions({ id: item }: Item, query: Wanted) {
  const { key } = useGraph();
  const params = { path: { key, item }, query };
  return useQuery({
    queryKey: keys.derived(key, "model-versions", item, query),
    queryFn: () => {
      // An undo that removes the model asks for this again before its panel has closed.
      if (!latestGraph(key).items.has(item)) throw new Error("It was deleted.");
      return ok(api.GET("/api/v1/projects/{key}/items/{item}/model-versions/", { params }));
    },
    placeholderData: keepPreviousData,
  });
}

export function useModelVersion({ id: item }: Item, version: number) {
  const { key } = useGraph();
  const params = { path: { key, item, version } };
  return useQuery({
    queryKey: keys.derived(key, "model-version", item, version),
    queryFn: () =>
      ok(api.GET("/api/v1/projects/{key}/items/{item}/model-versions/{version}/", { params })),
    placeholderData: keepPreviousData,
  });
}
