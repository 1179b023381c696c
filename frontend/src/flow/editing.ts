import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { ApiError, api, ok } from "../api/client";
import { keys, queryClient, refresh } from "../api/queryClient";
import type { Operation } from "../api/types";
import { notifyError } from "../shell/notify";
import type { Graph } from "./graph";
import { latestGraph, newest, useGraph } from "./queries";

export interface Edit {
  summary: string;
  operations: Operation[];
}

export const update = (id: string, fields: Record<string, unknown>): Operation => ({
  op: "update",
  id,
  fields,
});

/** Takes the Flow that an edit answered with. */
export function accept(key: string, snapshot: string): Graph {
  const graph = newest(key, snapshot);
  queryClient.setQueryData(keys.flow(key), graph);
  refresh(keys.derived(key));
  return graph;
}

/** `base` is the revision that the user was looking at. */
export async function sendEdit(key: string, edit: Edit, base: number): Promise<Graph> {
  const body = { ...edit, summary: edit.summary.slice(0, 500), base_revision: base };
  const options = { params: { path: { key } }, body, parseAs: "text" } as const;
  return accept(key, await ok(api.POST("/api/v1/projects/{key}/changes/", options)));
}

/** For an edit made by one click, where a failure loses nothing that was typed. */
export async function quickEdit(graph: Graph, edit: Edit | Promise<Edit>) {
  try {
    await sendEdit(graph.key, await edit, graph.revision);
  } catch (error) {
    notifyError(error as Error);
  }
}

/**
 * Saving a form. It is based on the Flow as it stood when the form opened. After a conflict the
 * form keeps what was typed, and saving again knowingly overwrites the other edit. A form that
 * `asks` has a button for that, which calls `overrule` first.
 */
export function useSave({ asks = false } = {}) {
  const { key, revision } = useGraph();
  const base = useRef(revision);
  const refused = useRef(revision);
  const mutation = useMutation({
    mutationFn: async (edit: Edit | Promise<Edit>) => {
      try {
        const graph = await sendEdit(key, await edit, base.current);
        base.current = graph.revision;
        return graph;
      } catch (error) {
        if (!(error instanceof ApiError) || error.code !== "conflict") throw error;
        await queryClient.refetchQueries({ queryKey: keys.flow(key) });
        const latest = latestGraph(key);
        refused.current = latest.revision;
        const gone = error.node && !latest.node(error.node) && !latest.scenarios.has(error.node);
        if (asks || gone) throw error;
        base.current = latest.revision;
        const advice =
          "What you entered is still here. Confirm again to put it in place of theirs.";
        throw new ApiError(`${error.message} ${advice}`, error.code);
      }
    },
  });
  return {
    /** Gives the new Flow, or nothing if the edit was refused. */
    save: (edit: Edit | Promise<Edit>) => mutation.mutateAsync(edit).catch(() => undefined),
    /** For a form that has just taken its values from this revision. */
    rebase: (to: number) => {
      base.current = to;
    },
    /** The next save overwrites what the last conflict was about, but no later edit. */
    overrule: () => {
      base.current = refused.current;
    },
    reset: mutation.reset,
    error: mutation.error,
    busy: mutation.isPending,
  };
}
