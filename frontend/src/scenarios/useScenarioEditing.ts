import { useState } from "react";
import { add } from "../actions/edits";
import { update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { useDraft } from "../flow/useDraft";
import { same } from "../shell/lists";
import { refusal, unfinished } from "./faults";
import type { Draft, Scenario } from "./types";

/** `scenario` is the last that was seen of it: if it is deleted meanwhile, saving brings it back. */
export function useScenarioEditing(scenario: Scenario) {
  const { id, name, description, steps, triggers, reporters } = scenario;
  const deleted = !useGraph().scenarios.has(id);
  const editing = useDraft<Draft>({ description, steps, triggers, reporters }, [id]);
  const { draft, original, dirty } = editing;
  /** The draft as it was when saving was last tried. */
  const [tried, setTried] = useState<Draft | null>(null);
  const gaps = unfinished(draft);
  const refused = refusal(editing.error, id);
  // Once its list has changed, a path may lead to another part.
  const standing = refused.filter(({ field }) => {
    const list = field.split(".")[0] as keyof Draft;
    return tried?.[list] === draft[list];
  });

  /** Whether all is saved. */
  async function save(): Promise<boolean> {
    if (!dirty) return true;
    setTried(draft);
    if (gaps.length) return false;
    // Only what was edited, so that someone else's edit of another part stays.
    const fields = Object.entries(draft).filter(
      ([field, value]) => !same(value, original[field as keyof Draft]),
    );
    const saved = await editing.save({
      summary: `${deleted ? "Add" : "Edit"} the scenario ${name}`,
      operations: [
        deleted ? add({ ...scenario, ...draft }) : update(id, Object.fromEntries(fields)),
      ],
    });
    if (saved) setTried(null);
    return !!saved;
  }

  return {
    ...{ draft, dirty, deleted, save },
    busy: editing.busy,
    standing: editing.standing,
    faults: tried ? [...gaps, ...standing] : [],
    /** One that belongs to no field. */
    error: refused.length ? null : editing.error,
    set: (fields: Partial<Draft>) => editing.setDraft({ ...draft, ...fields }),
    discard() {
      editing.discard();
      setTried(null);
    },
  };
}
