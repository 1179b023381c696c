/** A pivot's listed values: finding them in the data, and putting them in order. */
import { ActionIcon, Button, Group, Input, Menu, Paper, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ArrowUpDown, type LucideIcon, RefreshCw, X } from "lucide-react";
import { useRef, useState } from "react";
import { scalarText } from "../api/exact";
import type { Scalar, Schemas } from "../api/types";
import { count, formatNumber } from "../shell/format";
import { without } from "../shell/lists";
import { Notice } from "../shell/Notice";

type Found = { values: Schemas["ValueCount"][]; total: number };
/** A column's values, as `valuesOf` gives them. */
export type FindValues = (column: string) => Promise<Found>;

export interface Listing {
  column: string;
  values: Scalar[];
  limit: number;
  onChange: (values: Scalar[]) => void;
}

const textOf = (value: Scalar) => (value === null ? null : scalarText(value));

/** Those that are listed keep their places, so that a refresh loses no one's work. */
function merged(listed: Scalar[], found: Found["values"]): Scalar[] {
  const known = new Set(listed.map(textOf));
  return [...listed, ...found.map((each) => each.value).filter((each) => !known.has(each))];
}

export function useFinder(listing: Listing, findValues: FindValues) {
  // The answer may come after further edits.
  const latest = useRef(listing);
  latest.current = listing;
  return useMutation({
    mutationFn: findValues,
    onSuccess: (found, column) => {
      const { values, limit, onChange } = latest.current;
      if (column === latest.current.column && found.total <= limit)
        onChange(merged(values, found.values));
    },
  });
}

interface Props extends Listing {
  finder: ReturnType<typeof useFinder>;
  error?: string;
}

export function PivotValues({ column, values, limit, onChange, finder, error }: Props) {
  const [typed, setTyped] = useState("");
  const asked = finder.variables === column;
  const found = asked ? finder.data : undefined;
  const rows = new Map(found?.values.map((each) => [each.value, each.rows]));
  const complete = !!found && found.total === found.values.length;
  const rowsOf = (value: Scalar) => rows.get(textOf(value)) ?? (complete ? 0 : undefined);
  const absent = values.filter((each) => rowsOf(each) === 0);
  const move = (from: number, to: number) =>
    onChange(without(values, from).toSpliced(to, 0, values[from] as Scalar));
  function add() {
    if (typed) onChange(merged(values, [{ value: typed, rows: 0 }]));
    setTyped("");
  }
  return (
    <>
      <Group gap={6} wrap="nowrap">
        <Button
          variant="default"
          leftSection={<RefreshCw size={14} />}
          flex="none"
          loading={asked && finder.isPending}
          onClick={() => finder.mutate(column)}
        >
          {values.length ? "Refresh values" : "Find values"}
        </Button>
        <TextInput
          aria-label="Add a value"
          placeholder="Or type one, then Enter"
          flex={1}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && add()}
          onBlur={add}
        />
        <OrderMenu {...{ values, onChange, rowsOf }} counted={!!found} />
      </Group>
      {asked && finder.error && <Notice tone="error">{finder.error.message}</Notice>}
      {found?.total === 0 && <Notice tone="info">The input has no rows, so no values.</Notice>}
      {found && found.total > limit && <TooMany {...{ column, found, limit, onChange }} />}
      {values.length > 0 && (
        <Paper withBorder component="ol" aria-label="Values" className="pivot-values">
          {values.map((value, index) => {
            const [text, size] = [textOf(value), rowsOf(value)];
            return (
              <li key={JSON.stringify([text, values.indexOf(value) < index && index])}>
                <span className={text ? "ellipsis" : "ellipsis muted"} title={text ?? undefined}>
                  {text === null
                    ? "(null)"
                    : /^\s|\s$/.test(text)
                      ? `"${text}"`
                      : text || "(empty)"}
                </span>
                <span className="muted">{size !== undefined && count(size, "row")}</span>
                <Tool
                  label="Move up"
                  icon={ArrowUp}
                  onClick={() => move(index, Math.max(index - 1, 0))}
                />
                <Tool label="Move down" icon={ArrowDown} onClick={() => move(index, index + 1)} />
                <Tool
                  label="Remove value"
                  icon={X}
                  onClick={() => onChange(without(values, index))}
                />
              </li>
            );
          })}
        </Paper>
      )}
      {values.length > 0 && error && <Input.Error>{error}</Input.Error>}
      {absent.length > 0 && (
        <Button
          variant="subtle"
          size="compact-sm"
          w="fit-content"
          onClick={() => onChange(values.filter((each) => !absent.includes(each)))}
        >
          Remove {count(absent.length, "value")} without rows
        </Button>
      )}
    </>
  );
}

function Tool(props: { label: string; icon: LucideIcon; onClick: () => void }) {
  const { label, icon: Icon, onClick } = props;
  return (
    <ActionIcon variant="subtle" color="gray" size="sm" aria-label={label} onClick={onClick}>
      <Icon size={14} />
    </ActionIcon>
  );
}

function TooMany({ column, found, limit, onChange }: Omit<Listing, "values"> & { found: Found }) {
  const commonest = found.values.toSorted((a, b) => b.rows - a.rows).slice(0, limit);
  return (
    <Notice tone="warning">
      <Text inherit>
        {column} has {count(found.total, "value")}, and the limit is {formatNumber(limit)}. Raise
        the limit and find them again, or keep some.
      </Text>
      <Button
        variant="default"
        size="compact-sm"
        mt={6}
        onClick={() => onChange(commonest.map((each) => each.value))}
      >
        Keep the {formatNumber(commonest.length)} commonest
      </Button>
    </Notice>
  );
}

interface OrderProps extends Pick<Listing, "values" | "onChange"> {
  rowsOf: (value: Scalar) => number | undefined;
  counted: boolean;
}

const collator = new Intl.Collator("en", { numeric: true });

function ascending(a: Scalar, b: Scalar): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const [left, right] = [scalarText(a), scalarText(b)];
  return Number(left) - Number(right) || collator.compare(left, right);
}

function OrderMenu({ values, onChange, rowsOf, counted }: OrderProps) {
  const byRows = (a: Scalar, b: Scalar) => (rowsOf(b) ?? 0) - (rowsOf(a) ?? 0);
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon
          variant="default"
          size={36}
          aria-label="Arrange values"
          disabled={!values.length}
        >
          <ArrowUpDown size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => onChange(values.toSorted(ascending))}>Sort ascending</Menu.Item>
        <Menu.Item disabled={!counted} onClick={() => onChange(values.toSorted(byRows))}>
          Commonest first
        </Menu.Item>
        <Menu.Item onClick={() => onChange(values.toReversed())}>Reverse</Menu.Item>
        <Menu.Divider />
        <Menu.Item onClick={() => onChange([])}>Remove all</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
