/** A dataset's settings as one draft, which is saved as one change. */
import { useState } from "react";
import type { Item, Source } from "../api/types";
import { update } from "../flow/editing";
import { useGraph, useStatuses } from "../flow/queries";
import { useDraft } from "../flow/useDraft";
import { accepting, type SchemaUpdate } from "../schema/SchemaOffer";
import { same } from "../shell/lists";
import { notify } from "../shell/notify";
import { lacking } from "../sources/database/draft";
import { useDetection } from "../sources/detection";
import { dimensionsError, type Partitioning } from "./dimensions";
import { patternError, patternOf } from "./patterns";
import { dataNote, dimensionsIn, repartitioning } from "./repartitioning";
import { useTrial } from "./trial";

export interface Settings {
  source: Source | null;
  partitioning: Partitioning | null;
  /** That setting of its recipe. Null where the recipe cannot redispatch. */
  redispatch: boolean | null;
}

export type SettingsEditing = ReturnType<typeof useSettings>;

export function useSettings(item: Item) {
  const graph = useGraph();
  const status = useStatuses()?.[item.id];
  const parent = graph.parents.get(item.id);
  const input = graph.items.get(parent?.inputs[0]?.item ?? "");
  const setting = parent?.settings.redispatch;
  const splittable = setting || (setting === false && !dimensionsIn(graph, input?.id).length);
  const stored: Settings = {
    source: item.source,
    partitioning: item.partitioning,
    redispatch: splittable ? !!setting : null,
  };
  const editing = useDraft(stored, parent ? [item.id, parent.id] : [item.id]);
  const { draft, dirty, original } = editing;
  const { source, partitioning, redispatch } = draft;
  const edited = (field: keyof Settings) => !same(draft[field], original[field]);

  const pattern = patternOf(source);
  const dimensions = partitioning?.dimensions ?? [];
  const byColumn = source ? pattern === null : !!redispatch;
  const unlocated =
    source?.type === "sql"
      ? lacking(source)
      : source?.type === "files" && !source.path && "Enter a path.";
  const unfinished =
    unlocated ||
    (pattern !== null && patternError(pattern, dimensions)) ||
    dimensionsError(dimensions, byColumn);

  const { trial, error, stale } = useTrial(unfinished ? null : { item: item.id, ...draft });
  const offered = useTrial(
    unlocated
      ? null
      : {
          item: item.id,
          source:
            source && source.type !== "sql"
              ? { ...source, pattern: patternOf(item.source) }
              : source,
          partitioning: patternOf(item.source) ? item.partitioning : null,
          suggest: true,
        },
  );
  const readable = !unlocated && (pattern === null || (!stale && !!trial?.total));
  const { detection, error: unreadable } = useDetection(
    readable ? source : null,
    item.id,
    pattern === null ? null : partitioning,
  );

  const change = repartitioning(graph, item, partitioning);
  const filled = dirty && !stale ? trial?.update : null;
  const beyond = detection?.update && !same(detection.update.columns, filled?.columns);
  const [offering, setOffering] = useState(false);

  async function store(accepted: SchemaUpdate[]) {
    const operations = [
      // A pattern and its dimensions are only valid together.
      update(item.id, {
        ...(edited("source") && { source }),
        ...(edited("partitioning") && { partitioning }),
      }),
      ...(edited("partitioning") ? change.operations : []),
      ...(parent && edited("redispatch")
        ? [update(parent.id, { settings: { ...parent.settings, redispatch } })]
        : []),
      ...accepting(accepted.length || !filled ? accepted : [filled]),
    ];
    const what = edited("partitioning") ? "partitioning" : dirty ? "settings" : "schema";
    const summary = `Change the ${what} of ${item.name}`;
    const saved = await editing.save({ summary, operations });
    if (saved) notify("Saved");
    return saved;
  }

  return {
    ...editing,
    set: (fields: Partial<Settings>) => editing.setDraft({ ...draft, ...fields }),
    /** The columns to split by, if that is how its partitions come about. */
    columns: byColumn
      ? ((source ? detection?.columns : input?.schema) ?? item.schema ?? [])
      : undefined,
    input,
    unfinished,
    trial,
    trialError: error,
    stale,
    suggestions: offered.trial?.suggestions ?? [],
    suggesting: offered.stale && !offered.trial,
    detection,
    unreadable,
    /** The difference between the files and the schema, unless the pattern alone makes it. */
    difference: beyond ? detection.update : null,
    filled,
    notes: edited("partitioning")
      ? [dataNote(graph, item, partitioning, status) ?? [], change.notes].flat()
      : [],
    saveable:
      graph.editable &&
      dirty &&
      !unfinished &&
      !stale &&
      trial?.problem?.code !== "refused" &&
      (!source || !readable || !!detection || !!unreadable),
    submit: () => (beyond && edited("source") ? setOffering(true) : store([])),
    store,
    offer: offering &&
      detection?.update && {
        update: detection.update,
        onSave: store,
        onClose: () => setOffering(false),
      },
  };
}
