/** A schema while it is edited: rows that remember which declared column each began as. */
import type { Column, Schemas } from "../../api/types";
import { newId } from "../../flow/graph";

/** `key` is the name that it was declared under. A new row's is no possible name. */
export type Row = Column & { key: string };
export type Declared = Map<string, Column>;

export const folded = (name: string) => name.trim().normalize().toLowerCase();

export const rowOf = (column: Column): Row => ({ ...column, key: column.name });

export const newRow = (fields: Partial<Column>): Row => ({
  key: `\0${newId()}`,
  name: "",
  type: "string",
  description: "",
  aliases: [],
  optional: false,
  keep_type: false,
  stored_as: "",
  ...fields,
});

/** A source's files still have the old name, which therefore becomes an alias. */
export function renamed(row: Row, name: string, was: Column | undefined, source: boolean): Row {
  if (!was) return { ...row, name };
  const identity = was.stored_as || was.name;
  const [before, after] = [row.name, name].map((each) => folded(each) !== folded(was.name));
  const others = row.aliases.filter((each) => each !== was.name);
  const aliases =
    !source || before === after ? row.aliases : after ? [...others, was.name] : others;
  return { ...row, name, aliases, stored_as: name === identity ? "" : identity };
}

export function moved(rows: Row[], from: number, to: number): Row[] {
  const result = [...rows];
  result.splice(Math.max(0, to), 0, ...result.splice(from, 1));
  return result;
}

/** Without the column's own name, which is among them after a rename back. */
export const aliasesOf = (row: Column) =>
  row.aliases.filter((each) => folded(each) !== folded(row.name));

export const columnOf = ({ key: _, ...column }: Row): Column => ({
  ...column,
  aliases: aliasesOf(column),
});

/** Null where names, types and order stay, and no column turns optional. */
export function differenceOf(declared: Declared, rows: Row[]): Schemas["Difference"] | null {
  const keys = new Set(rows.map((row) => row.key));
  // A column that is removed and added again is the same column.
  const origin = (row: Row) =>
    declared.get(row.key) ?? (keys.has(row.name) ? undefined : declared.get(row.name));
  const pairs = rows.flatMap((row) => {
    const was = origin(row);
    return was ? [{ was, row }] : [];
  });
  const kept = new Set(pairs.map(({ was }) => was));
  const difference = {
    added: rows.filter((row) => !origin(row)).map(columnOf),
    removed: [...declared.values()].filter((each) => !kept.has(each)),
    renamed: pairs
      .filter(({ was, row }) => was.name !== row.name)
      .map(({ was, row }) => ({ before: was.name, after: row.name })),
    retyped: pairs
      .filter(({ was, row }) => was.type !== row.type)
      .map(({ was, row }) => ({ name: row.name, before: was.type, after: row.type })),
    optional: pairs.filter(({ was, row }) => row.optional && !was.optional).map((p) => p.row.name),
  };
  const reordered = [...declared.values()]
    .filter((each) => kept.has(each))
    .some((each, index) => each !== pairs[index]?.was);
  const differs = reordered || Object.values(difference).some((list) => list.length);
  return differs ? { ...difference, reordered } : null;
}
