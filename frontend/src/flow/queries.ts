import { queryOptions, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, ok } from "../api/client";
import { parseExactly } from "../api/exact";
import { keys, queryClient } from "../api/queryClient";
import { Graph } from "./graph";

export const GraphContext = createContext<Graph | null>(null);

export const useGraph = () => use(GraphContext) as Graph;

export const latestGraph = (key: string) => queryClient.getQueryData(keys.flow(key)) as Graph;

const texts = new WeakMap<Graph, string>();

/** Answers can overtake one another, and the newest Flow must stay. */
export function newest(key: string, snapshot: string): Graph {
  const known = queryClient.getQueryData<Graph>(keys.flow(key));
  // The same Flow again, as when the websocket connects, is not laid out and drawn again.
  if (known && texts.get(known) === snapshot) return known;
  const graph = new Graph(parseExactly(snapshot));
  texts.set(graph, snapshot);
  return known && known.revision > graph.revision ? known : graph;
}

export function useFlowQuery(key: string) {
  const options = { params: { path: { key } }, parseAs: "text" } as const;
  return useQuery({
    queryKey: keys.flow(key),
    queryFn: async () => {
      const snapshot = await ok(api.GET("/api/v1/projects/{key}/flow/", options));
      // The server works them out while the browser reads and draws the Flow.
      if (!latestGraph(key)) queryClient.prefetchQuery(statesQuery(key));
      return newest(key, snapshot);
    },
    gcTime: 0,
  });
}

const statesQuery = (key: string) =>
  queryOptions({
    queryKey: keys.derived(key, "states"),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/states/", { params: { path: { key } } })),
  });

export const latestStatus = (key: string, id: string) =>
  queryClient.getQueryData(statesQuery(key).queryKey)?.states[id];

export function useStatuses() {
  const { key } = useGraph();
  return useQuery({
    ...statesQuery(key),
    select: (data) => data.states,
    // No event tells that a source's files changed while the user was in another window.
    refetchOnWindowFocus: true,
  }).data;
}
