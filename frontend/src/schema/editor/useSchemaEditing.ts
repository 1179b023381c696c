/** A dataset's schema as one draft, saved along with the settings that name its columns. */

import { useMemo } from "react";
import type { Column, Item } from "../../api/types";
import { update } from "../../flow/editing";
import { useGraph } from "../../flow/queries";
import { useDraft } from "../../flow/useDraft";
import { patternOf } from "../../settings/patterns";
import { repartitioning } from "../../settings/repartitioning";
import { same } from "../../shell/lists";
import { useDetection } from "../../sources/detection";
import { faultsOf } from "./faults";
import { aliasesOf, columnOf, differenceOf, folded, newRow, type Row, rowOf } from "./rows";

export type SchemaEditing = ReturnType<typeof useSchemaEditing>;
export type RowFacts = ReturnType<SchemaEditing["factsOf"]>;

const byName = (columns: Column[]) => new Map(columns.map((each) => [folded(each.name), each]));
const namesOf = (column: Column) => [column.name, ...aliasesOf(column)];

export function useSchemaEditing(item: Item) {
  const graph = useGraph();
  const { source, partitioning } = item;
  const editing = useDraft(
    useMemo(() => item.schema?.map(rowOf) ?? [], [item.schema]),
    [item.id],
  );
  const { draft: rows, original, setDraft } = editing;
  const declared = useMemo(() => new Map(original.map((row) => [row.key, row])), [original]);

  const byPattern = patternOf(source) ? partitioning : null;
  const raw = useDetection(source && { ...source, ignored_columns: [] }, undefined, byPattern);
  const merged = useDetection(source, item.id, byPattern);
  const inFiles = useMemo(() => raw.detection && byName(raw.detection.columns), [raw.detection]);
  const detected = useMemo(() => byName(merged.detection?.columns ?? []), [merged.detection]);

  const faults = faultsOf(rows, declared, !!source, inFiles);
  const wrong = rows.filter(({ key }) => faults.get(key)?.name || faults.get(key)?.type);
  const keys = new Set(rows.map((row) => row.key));
  const read = new Set(rows.flatMap(namesOf).map(folded));
  const unread = (name: string) => !read.has(folded(name));
  const unreadNames = raw.detection?.columns.map((each) => each.name).filter(unread) ?? [];
  const removed = original.filter((row) => !keys.has(row.key));
  const ignored = (source?.ignored_columns ?? []).filter(unread);

  const dimensions = partitioning?.dimensions ?? [];
  const splits = source ? !patternOf(source) : !!graph.parents.get(item.id)?.settings.redispatch;
  const splitBy = dimensions.map((each) => each.column ?? (splits ? each.name : null));

  function edit() {
    const names = new Map(rows.map((row) => [row.key, row.name]));
    const followed = partitioning && {
      ...partitioning,
      dimensions: dimensions.map((each, index) => {
        const column = names.get(splitBy[index] ?? "");
        return column && column !== splitBy[index] ? { ...each, column } : each;
      }),
    };
    // Otherwise the next detection, with which a propagation starts, would bring them back.
    const dropped = removed.flatMap(namesOf).filter(unread);
    const present = dropped.filter((name) => !inFiles || inFiles.has(folded(name)));
    const ignored_columns = [...new Set([...ignored, ...present])];
    return {
      summary: `Edit the schema of ${item.name}`,
      operations: [
        update(item.id, {
          schema: rows.map(columnOf),
          ...(!same(followed, partitioning) && { partitioning: followed }),
          ...(source &&
            !same(ignored_columns, source.ignored_columns) && {
              source: { ...source, ignored_columns },
            }),
        }),
        ...repartitioning(graph, item, followed).operations,
      ],
    };
  }

  return {
    ...editing,
    rows,
    declared,
    wrong,
    difference: differenceOf(declared, rows),
    unreadable: raw.error,
    factsOf: (row: Row) => ({
      was: declared.get(row.key),
      faults: faults.get(row.key),
      total: rows.length,
      detected: (detected.get(folded(row.key)) ?? inFiles?.get(folded(row.name)))?.type,
      filledByPath: !!byPattern && dimensions.some(({ name }) => folded(name) === folded(row.key)),
      splitsRows: splits && splitBy.includes(row.key),
      /** The names in a source's files that no column reads. */
      unreadNames,
    }),
    /** What was removed, now or earlier, and can be brought back. */
    leftOut: [
      ...removed.map((row) => ({
        name: row.name,
        restore() {
          const earlier = new Set(original.slice(0, original.indexOf(row)).map((r) => r.key));
          const at = rows.findLastIndex((each) => earlier.has(each.key)) + 1;
          setDraft([...rows.slice(0, at), row, ...rows.slice(at)]);
        },
      })),
      ...ignored.map((name) => ({
        name,
        restore: () => setDraft([...rows, newRow(inFiles?.get(folded(name)) ?? { name })]),
      })),
    ],
    store: () => editing.save(edit()),
  };
}
