import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { operations } from "../api/schema";
import type { BuildRequest, Item, Schemas } from "../api/types";
import type { Graph } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { ANY } from "../partitions/ids";
import type { Dimension } from "../partitions/periods";
import { dimensionsOf } from "../partitions/states";

export type Plan = Omit<Schemas["PlanReport"], "id">;

/** One picker: items with the same dimensions, and the partitions that are asked of them. */
export interface Choice {
  layout: string;
  items: string[];
  spec: string;
}

export function fetchPlan(
  key: string,
  body: BuildRequest,
  query: operations["plan_build"]["parameters"]["query"],
) {
  return ok(api.POST("/api/v1/projects/{key}/plan/", { params: { path: { key }, query }, body }));
}

export function useSummary(request: BuildRequest, enabled = true) {
  const { key } = useGraph();
  return useQuery({
    queryKey: keys.derived(key, "plan", request),
    queryFn: async () => ({ request, plan: (await fetchPlan(key, request, { limit: 0 })) as Plan }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  });
}

const layoutOf = (dimensions: Dimension[]) =>
  dimensions.map(({ name, period }) => `${name}:${period}`).join();

const isRedispatched = (graph: Graph, item: string) =>
  !!(graph.parents.get(item)?.settings as { redispatch?: unknown } | undefined)?.redispatch;

function withSpecs(request: BuildRequest, choices: Choice[], several: boolean): BuildRequest {
  const named = choices.filter(({ spec }) => !request.all || spec !== ANY);
  if (!named[0]) return request;
  if (!several) return { ...request, partitions: named[0].spec };
  const pairs = named.flatMap(({ items, spec }) => items.map((item) => [item, spec]));
  return { ...request, partitions_by_item: Object.fromEntries(pairs) };
}

/**
 * The plan of a request. A first one, without specs, tells which it needs; where it needs none,
 * that is the only one. `asked` is a spec for the first target.
 */
export function usePlan(options: BuildRequest, asked?: string | null) {
  const graph = useGraph();
  const statuses = useStatuses();
  // By layout, so that a choice outlasts a change of direction.
  const [chosen, setChosen] = useState<Record<string, string>>(() => {
    const target = graph.items.get(options.targets?.[0] ?? "") as Item;
    return asked ? { [layoutOf(dimensionsOf(target))]: asked } : {};
  });
  const [typed] = useDebouncedValue(chosen, 200);
  const bare = useSummary(options);
  const needs = bare.data?.plan.partitionings ?? [];

  function firstSpec({ items: [item = ""], dimensions, last_spec }: Schemas["SpecNeed"]): string {
    if (options.all) return ANY;
    if (last_spec) return last_spec;
    // Behind a redispatch that has yet to run, `*` will find partitions although it has none now.
    const later = bare.data?.plan.provisional;
    if (later || statuses?.[item]?.partitions?.total !== 0) return ANY;
    return dimensions.map((d) => (d.period ? `PREVIOUS_${d.period.toUpperCase()}` : ANY)).join("|");
  }
  const choicesFrom = (specs: Record<string, string>): Choice[] =>
    needs
      // A redispatch builds all partitions, whatever the spec.
      .filter(
        ({ items }) =>
          options.mode === "downstream" || !items.every((item) => isRedispatched(graph, item)),
      )
      .map((need) => {
        const layout = layoutOf(need.dimensions);
        return { layout, items: need.items, spec: specs[layout] ?? firstSpec(need) };
      });
  const choices = choicesFrom(chosen);
  const settled = !!bare.data && !bare.isPlaceholderData;
  const full = useSummary(withSpecs(options, choicesFrom(typed), needs.length > 1), settled);
  const unspecified = full.isPlaceholderData && choices.length > 0 && lacksSpecs(full.data?.plan);
  return {
    choices,
    choose: (layout: string, spec: string) => setChosen({ ...chosen, [layout]: spec }),
    /** Null until it is known which specs it needs. */
    request: settled ? withSpecs(options, choices, needs.length > 1) : null,
    /** With the request that it answers. Not the first plan, where that only lacks its specs. */
    answer: unspecified ? undefined : full.data,
    stale: !settled || full.isPlaceholderData || typed !== chosen,
    error: bare.error ?? full.error,
    answeredAt: full.dataUpdatedAt,
  };
}

const lacksSpecs = (plan?: Plan) => plan?.partitionings.some((need) => need.spec === null);
