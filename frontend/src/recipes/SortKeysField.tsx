import { Select } from "@mantine/core";
import type { Column } from "../api/types";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import { ColumnSelect, type ErrorAt, FieldRow, options } from "./form";

export interface SortKey {
  column: string;
  descending: boolean;
  nulls_first: boolean;
}

export const BLANK_KEY: SortKey = { column: "", descending: false, nulls_first: false };

const ORDERS = options({
  asc: "Ascending",
  desc: "Descending",
  "asc first": "Ascending, nulls first",
  "desc first": "Descending, nulls first",
});

interface Props {
  value: SortKey[];
  onChange: (keys: SortKey[]) => void;
  columns: Column[];
  /** Below the list's own path. */
  errorAt: ErrorAt;
  /** How many must stay. */
  least?: number;
}

export function SortKeysField({ value: keys, onChange, columns, errorAt, least = 0 }: Props) {
  return (
    <>
      {keys.map((key, index) => (
        <FieldRow key={index}>
          <ColumnSelect
            aria-label="Sort by"
            columns={columns}
            value={key.column}
            error={key.column && errorAt(`${index}.column`)}
            onChange={(column) => onChange(patched(keys, index, { column }))}
          />
          <Select
            aria-label="Order"
            w={key.nulls_first ? 200 : 136}
            comboboxProps={{ width: 220 }}
            data={ORDERS}
            value={(key.descending ? "desc" : "asc") + (key.nulls_first ? " first" : "")}
            onChange={(order) => {
              const descending = !!order?.startsWith("desc");
              onChange(
                patched(keys, index, { descending, nulls_first: !!order?.endsWith("first") }),
              );
            }}
          />
          {keys.length > least && (
            <RemoveButton label="Remove sort key" onClick={() => onChange(without(keys, index))} />
          )}
        </FieldRow>
      ))}
      <AddButton label="Add sort key" onClick={() => onChange([...keys, BLANK_KEY])} />
    </>
  );
}
