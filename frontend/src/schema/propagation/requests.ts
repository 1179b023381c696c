import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, api, ok } from "../../api/client";
import { keys, queryClient, refresh } from "../../api/queryClient";
import type { Schemas } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { hasWorkLeft, type Report, type Stop } from "./report";

const ALL = "/api/v1/projects/{key}/propagations/";
const ONE = "/api/v1/projects/{key}/propagations/{propagation}/";

const reportKey = (key: string, number: number | null) => keys.derived(key, "propagation", number);

const fetchReport = (key: string, number: number) =>
  ok(api.GET(ONE, { params: { path: { key, propagation: number } } }));

/** The user's open propagation, if it is from this node and unfinished, or else a new one. */
export async function resumeOrStart(key: string, node: string): Promise<Report> {
  const params = { path: { key } };
  const { propagations } = await ok(api.GET(ALL, { params }));
  const open = propagations.find((each) => each.node === node)?.id;
  const earlier = open ? await fetchReport(key, open) : undefined;
  const report =
    earlier && hasWorkLeft(earlier) ? earlier : await ok(api.POST(ALL, { params, body: { node } }));
  queryClient.setQueryData(reportKey(key, report.id), report);
  return report;
}

export function useReport(number: number) {
  const { key } = useGraph();
  return useQuery({ queryKey: reportKey(key, number), queryFn: () => fetchReport(key, number) });
}

export const closePropagation = (key: string, number: number) =>
  ok(api.DELETE(ONE, { params: { path: { key, propagation: number } } }));

export type Controls = ReturnType<typeof useControls>;

/** Each request gives the new report, or nothing if it was refused. */
export function useControls(number: number, { effect, options }: Report) {
  const { key } = useGraph();
  const params = { path: { key, propagation: number } };
  const queryKey = reportKey(key, number);
  const mutation = useMutation({
    mutationFn: async (request: () => Promise<Report>) => {
      try {
        const report = await request();
        // An editor that opens next must see the accepted columns.
        await queryClient.refetchQueries({ queryKey: keys.flow(key) });
        await queryClient.cancelQueries({ queryKey });
        queryClient.setQueryData(queryKey, report);
        return report;
      } finally {
        refresh(keys.derived(key));
      }
    },
  });
  const send = (request: () => Promise<Report>) =>
    mutation.mutateAsync(request).catch(() => undefined);

  // A spec is sent with the next request that uses it, since half of one would be refused.
  const [typed, setSpec] = useState<string | null>(null);
  const spec = typed ?? options.partitions ?? "";
  const partitions = spec.trim() || null;
  const setOptions = (changes: Partial<Report["options"]>) =>
    ok(api.POST(`${ONE}options/`, { params, body: { ...options, ...changes } }));

  async function accept(asked: Schemas["AcceptanceRequest"]) {
    if (partitions !== options.partitions) await setOptions({ partitions });
    try {
      return await ok(api.POST(`${ONE}accept/`, { params, body: { ...asked, effect } }));
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "conflict") throw error;
      if ((await fetchReport(key, number)).effect === effect) throw error;
      throw new ApiError(
        "Nothing was accepted, because the Flow or its files changed after this list was made. It now shows the present effect: look it over, and accept again.",
        error.code,
      );
    }
  }

  return {
    busy: mutation.isPending,
    error: mutation.error,
    spec,
    setSpec,
    accept: (asked: Schemas["AcceptanceRequest"]) => send(() => accept(asked)),
    decide: (body: Schemas["RecipeDecisionRequest"]) =>
      send(() => ok(api.POST(`${ONE}decisions/`, { params, body }))),
    answer: (body: Schemas["RenameAnswerRequest"]) =>
      send(() => ok(api.POST(`${ONE}renames/`, { params, body }))),
    replace: (recipe: string) =>
      send(() => ok(api.POST(`${ONE}replace/`, { params, body: { recipe } }))),
    setOptions: (changes: Partial<Report["options"]>) => send(() => setOptions(changes)),
    stop: () => send(() => ok(api.POST(`${ONE}stop/`, { params }))),
    undo: (body: Schemas["TakingBackRequest"]) =>
      send(() => ok(api.POST(`${ONE}undo/`, { params, body }))),
    dismiss: mutation.reset,
  };
}

/** What each part of the panel is given. */
export interface PartProps {
  report: Report;
  stops: Stop[];
  controls: Controls;
}
