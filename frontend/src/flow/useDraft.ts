import { useState } from "react";
import { ApiError } from "../api/client";
import { same } from "../shell/lists";
import { useSave } from "./editing";
import { useGraph } from "./queries";

/** How a draft stands with other people's edits. `DraftNotice` shows it. */
export interface Standing {
  nodes: (string | null)[];
  /** The revision that the draft began from. */
  since: number;
  dirty: boolean;
  /** Whether what is stored has changed since. */
  overtaken: boolean;
  /** Why saving was refused, if it would have overwritten something. */
  conflict: Error | null;
  overrule: () => void;
}

/**
 * A page's unsaved version of part of the Flow. While untouched, it follows other people's edits.
 * `nodes` has the ids of what `stored` is taken from, or null for the project's settings.
 */
export function useDraft<T>(stored: T, nodes: (string | null)[]) {
  const { revision, editable } = useGraph();
  const { rebase, reset, overrule, error, busy, save } = useSave({ asks: true });
  const [edited, setEdited] = useState<T | null>(null);
  const [began, setBegan] = useState(stored);
  /** What the user knows to be stored. After a save it has no value, until that Flow is drawn. */
  const [seen, setSeen] = useState<{ revision: number; value?: T }>({ revision, value: stored });
  if (!seen.value && revision >= seen.revision) setSeen({ ...seen, value: stored });
  /** The page learns of a saved Flow a moment late, and must not show the older one meanwhile. */
  const [sent, setSent] = useState<{ revision: number; value: T | null }>();
  const saved = (sent && revision < sent.revision && sent.value) || stored;
  const dirty = edited !== null && !same(edited, stored);
  const conflict = error instanceof ApiError && error.code === "conflict" ? error : null;
  const standing: Standing = {
    ...{ nodes, dirty, conflict, overrule },
    since: seen.revision,
    overtaken: dirty && !busy && !!seen.value && !same(seen.value, stored),
  };
  return {
    ...{ dirty, busy, standing },
    error: conflict ? null : error,
    /** For a dialog, which covers the page's notice of a conflict. */
    failure: error,
    /** What was stored when the user began to edit. */
    original: edited === null ? stored : began,
    draft: edited ?? saved,
    setDraft(next: T) {
      if (!editable) return;
      if (edited === null) {
        rebase(revision);
        setBegan(stored);
        setSeen({ revision, value: stored });
        reset();
      }
      setEdited(same(next, stored) ? null : next);
    },
    /** `merged` is for an edit that has taken in all that is stored now, and overwrites nothing. */
    async save(edit: Parameters<typeof save>[0], merged = false) {
      if (edited === null || merged) rebase(revision);
      const graph = await save(edit);
      if (graph) {
        setSeen({ revision: graph.revision });
        setSent({ revision: graph.revision, value: edited });
        // What was typed while the request was under way stays.
        setEdited((now) => (now === edited ? null : now));
      }
      return graph;
    },
    discard() {
      setEdited(null);
      reset();
    },
  };
}
