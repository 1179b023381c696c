import { openDialog } from "../actions/Dialogs";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import { notify, notifyError } from "../shell/notify";
import { accept } from "./editing";
import { latestGraph } from "./queries";

type Action = "undo" | "redo";

/** A change from the command line, which may be anybody's. */
export interface ForeignStep {
  action: Action;
  revision: number;
  summary: string;
}

let stepping = Promise.resolve();

/** One after the other, so that each knows which change it takes back. */
export function stepHistory(key: string, action: Action) {
  stepping = stepping.then(async () => {
    const snapshot = latestGraph(key)?.snapshot;
    const [summary, revision] = [snapshot?.[action], snapshot?.[`${action}_to_confirm`]];
    if (!summary) return;
    if (revision) openDialog({ kind: "step", action, revision, summary });
    else await takeStep(key, action, summary).catch(notifyError);
  });
}

export async function takeStep(key: string, action: Action, summary: string, revision?: number) {
  try {
    const options = { params: { path: { key } }, body: { revision }, parseAs: "text" } as const;
    accept(key, await ok(api.POST(`/api/v1/projects/{key}/${action}/`, options)));
    notify(`${action === "undo" ? "Undone" : "Redone"}: ${summary}`);
  } catch (error) {
    refresh(keys.flow(key));
    throw error;
  }
}
