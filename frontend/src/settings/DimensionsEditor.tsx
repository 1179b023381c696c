import { Input, Select, Stack, Text, TextInput } from "@mantine/core";
import type { Column } from "../api/types";
import { ColumnSelect, FieldRow } from "../recipes/form";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import {
  type Dimension,
  MOST_DIMENSIONS,
  nameError,
  newDimension,
  PERIODS,
  type Period,
  tellsTime,
  usableName,
} from "./dimensions";

interface Props {
  value: Dimension[];
  onChange: (dimensions: Dimension[]) => void;
  /** Given where rows are split by columns. */
  columns?: Column[];
  /** Whether a pattern decides which dimensions there are. */
  fixed?: boolean;
  error?: string;
}

const KIND_WIDTH = 104;

export function DimensionsEditor({ value, onChange, columns, fixed, error }: Props) {
  const removable = !fixed && value.length > 1;
  if (!value.length) return null;

  function put(index: number, fields: Partial<Dimension>) {
    const old = value[index] as Dimension;
    const others = without(value, index);
    const next = {
      ...old,
      ...(columns && { column: old.column ?? (old.name || null) }),
      ...fields,
    };
    // A name that was not typed follows the rest of its row.
    const given = (each: Dimension) => each.period ?? each.column;
    const automatic = !old.name || old.name === usableName(given(old) ?? "", others);
    if (automatic && fields.name === undefined && (old.period || !fixed)) {
      next.name = given(next) ? usableName(given(next) ?? "", others) : "";
    }
    onChange(value.with(index, next));
  }

  function chooseColumn(index: number, name: string) {
    const column = columns?.find((each) => each.name === name);
    const free = !without(value, index).some((each) => each.period);
    const period = free && column && tellsTime(column) ? (value[index]?.period ?? "day") : null;
    put(index, { column: name, period });
  }

  return (
    <Stack gap={6}>
      <Text component="div" size="xs" c="dimmed" pr={removable ? 34 : 0} aria-hidden>
        <FieldRow>
          {columns && <span style={{ flex: 1 }}>Column</span>}
          <span style={{ width: KIND_WIDTH }}>One for each</span>
          <span style={{ flex: 1 }}>Dimension's name</span>
        </FieldRow>
      </Text>
      {value.map(({ name, period, column }, index) => {
        const timeTaken = without(value, index).some((each) => each.period);
        const kinds = [...PERIODS, "value"].map((kind) => ({
          value: kind,
          label: kind.replace(/^./, (first) => first.toUpperCase()),
          disabled: kind === "value" ? fixed && !!period : timeTaken || (fixed && !period),
        }));
        const misnamed = name && nameError(value, index);
        return (
          <Stack key={index} gap={4} role="group" aria-label={`Dimension ${index + 1}`}>
            <FieldRow>
              {columns && (
                <ColumnSelect
                  aria-label="Column to split by"
                  columns={columns}
                  value={column ?? name}
                  onChange={(next) => chooseColumn(index, next)}
                />
              )}
              <Select
                aria-label="One partition for each"
                w={KIND_WIDTH}
                data={kinds}
                value={period ?? "value"}
                onChange={(kind) =>
                  put(index, { period: kind === "value" ? null : (kind as Period) })
                }
              />
              <TextInput
                aria-label="Dimension's name"
                placeholder="Like country"
                flex={1}
                value={name}
                error={!!misnamed}
                onChange={(event) => put(index, { name: event.target.value })}
              />
              {removable && (
                <RemoveButton
                  label={`Remove dimension ${name}`}
                  onClick={() => onChange(without(value, index))}
                />
              )}
            </FieldRow>
            {misnamed && <Input.Error>{misnamed}</Input.Error>}
          </Stack>
        );
      })}
      {error && <Input.Error className="message">{error}</Input.Error>}
      {!fixed && value.length < MOST_DIMENSIONS && (
        <AddButton
          label="Add a dimension"
          onClick={() => onChange([...value, newDimension(value, columns)])}
        />
      )}
    </Stack>
  );
}
