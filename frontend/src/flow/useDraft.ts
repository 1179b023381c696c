import { useState } from "react";
import { same } from "../shell/lists";
import { useSave } from "./editing";
import { useGraph } from "./queries";

/** A page's unsaved version of part of the Flow. While untouched, it follows other tabs' edits. */
export function useDraft<T>(stored: T) {
  const { revision } = useGraph();
  const { rebase, reset, ...saving } = useSave();
  const [edited, setEdited] = useState<T | null>(null);
  const [began, setBegan] = useState(stored);
  return {
    ...saving,
    /** What was stored when the user began to edit. */
    original: edited === null ? stored : began,
    draft: edited ?? stored,
    dirty: edited !== null && !same(edited, stored),
    setDraft(next: T) {
      if (edited === null) {
        rebase(revision);
        setBegan(stored);
      }
      setEdited(same(next, stored) ? null : next);
    },
    async save(...edit: Parameters<typeof saving.save>) {
      if (edited === null) rebase(revision);
      const graph = await saving.save(...edit);
      // What was typed while the request was under way stays.
      if (graph) setEdited((now) => (now === edited ? null : now));
      return graph;
    },
    discard() {
      setEdited(null);
      reset();
    },
  };
}
