/** Choosing among a column's real values. */
import { Group, MultiSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { scalarText } from "../api/exact";
import { keys } from "../api/queryClient";
import type { Scalar, Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { valueText } from "./outputRoles";
import { inputOf, type RecipeDraft, valuesOf } from "./preview";

export function useColumnValues(draft: RecipeDraft, column: string | undefined) {
  const { key } = useGraph();
  const input = { ...inputOf(draft), shown: 0 };
  return useQuery({
    queryKey: keys.derived(key, "column values", JSON.stringify([input, column])),
    queryFn: () => valuesOf(key, input, column ?? ""),
    enabled: column !== undefined,
    retry: false,
  });
}

/** Tells null from the text "null", but not 1 from "1". */
export const idOf = (value: Scalar) => JSON.stringify(value === null ? null : scalarText(value));

interface Props {
  value: Scalar[];
  onChange: (values: Scalar[]) => void;
  /** Those that no part has yet. */
  offered: Schemas["ValueCount"][];
  error?: string;
}

export function SplitValues({ value: chosen, onChange, offered, error }: Props) {
  const [search, setSearch] = useState("");
  const rows = new Map(offered.map((each) => [idOf(each.value), each.rows]));
  const values = [...offered.map((each) => each.value), ...(search ? [search] : []), ...chosen];
  const byId = new Map(values.map((each) => [idOf(each), each]));
  // Enter takes the first: the value that was typed if it exists, or else one that contains it.
  const rank = (id: string) => (!rows.has(id) ? 2 : search && id === idOf(search) ? 0 : 1);
  return (
    <MultiSelect
      aria-label="Values"
      flex={1}
      searchable
      hidePickedOptions
      selectFirstOptionOnChange
      limit={100}
      placeholder={chosen.length ? undefined : "Choose or type values"}
      data={[...byId]
        .sort(([a], [b]) => rank(a) - rank(b))
        .map(([value, each]) => ({ value, label: valueText(each) }))}
      renderOption={({ option }) => (
        <Group justify="space-between" wrap="nowrap" w="100%" gap="md">
          <span className="ellipsis">{option.label}</span>
          <span style={{ flex: "none", fontSize: 12 }}>
            {rows.has(option.value) ? count(rows.get(option.value) ?? 0, "row") : "as typed"}
          </span>
        </Group>
      )}
      searchValue={search}
      onSearchChange={setSearch}
      value={[...new Set(chosen.map(idOf))]}
      error={chosen.length > 0 && error}
      onChange={(ids) => onChange(ids.map((id) => byId.get(id) ?? null))}
    />
  );
}
