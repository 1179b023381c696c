import { Text } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { ColumnRow, type RowActions } from "./ColumnRow";
import type { Row } from "./rows";
import type { SchemaEditing } from "./useSchemaEditing";

/** A row to scroll to. */
export interface Sought {
  key: string;
  focus?: boolean;
}

interface Props {
  shown: Row[];
  source: boolean;
  editing: SchemaEditing;
  sought: Sought | null;
  onSeek: (sought: Sought | null) => void;
}

const HEAD = 32;

/** Only the rows in view are drawn. */
export function ColumnList({ shown, source, editing, sought, onSeek }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => list.current,
    getItemKey: (index) => shown[index]?.key ?? index,
    estimateSize: () => 39,
    scrollMargin: HEAD,
    scrollPaddingStart: HEAD,
    scrollPaddingEnd: 24,
    overscan: 3,
  });
  const latest = useRef(editing);
  useLayoutEffect(() => {
    latest.current = editing;
  });
  const actions = useMemo<RowActions>(
    () => ({
      change: (edit) => latest.current.setDraft(edit(latest.current.rows)),
      seek: (key) => onSeek({ key }),
    }),
    [onSeek],
  );
  const drawn = rows.getVirtualItems();
  const target = sought ? shown.findIndex((row) => row.key === sought.key) : -1;
  const arrived = drawn.some(({ index }) => index === target);
  useEffect(() => {
    if (target >= 0) rows.scrollToIndex(target);
    if (sought && (arrived || target < 0)) onSeek(null);
  }, [rows, sought, target, arrived, onSeek]);
  return (
    <div ref={list} className="schema-columns" data-source={source || undefined}>
      <div className="schema-row caption" style={{ height: HEAD }}>
        <span>Position</span>
        <span>Name</span>
        <span>Type</span>
        <span>Description</span>
        {source && <span title="Other names that it has in the files">Aliases in files</span>}
        {source && <span title="Null in a file that lacks it">Optional</span>}
      </div>
      <ul
        aria-label="Columns"
        style={{ height: rows.getTotalSize(), paddingTop: (drawn[0]?.start ?? HEAD) - HEAD }}
      >
        {drawn.map(({ index, key }) => {
          const row = shown[index] as Row;
          return (
            <li key={key} ref={rows.measureElement} data-index={index} className="schema-row">
              <ColumnRow
                {...{ row, source, actions }}
                index={editing.rows.indexOf(row)}
                facts={editing.factsOf(row)}
                focused={index === target && !!sought?.focus}
              />
            </li>
          );
        })}
      </ul>
      {!shown.length && (
        <Text c="dimmed" p="md">
          {editing.rows.length ? "No column has this text." : "Add the first column."}
        </Text>
      )}
    </div>
  );
}
