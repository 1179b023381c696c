import { Select, Text } from "@mantine/core";
import type { Column, Schemas } from "../api/types";
import { count } from "../shell/format";
import { Asking } from "./Asking";

export type Missing = Schemas["MissingColumn"];

/** Without an alias, the column becomes optional. */
export interface Mend {
  missing: Missing;
  alias: string | null;
}

const BUTTONS = 3;
const MOST_ASKED = 8;

export const isSame = (a: Missing, b: Missing) => a.name === b.name && a.file === b.file;

export function mended(schema: Column[], mends: Mend[]): Column[] {
  return schema.map((column) => {
    const own = mends.filter((each) => each.missing.name === column.name);
    return {
      ...column,
      aliases: [...new Set([...column.aliases, ...own.flatMap((each) => each.alias ?? [])])],
      optional: column.optional || own.some((each) => each.alias === null),
    };
  });
}

interface Props {
  missing: Missing[];
  /** Those that were chosen, and are not saved yet. */
  mends?: Mend[];
  /** Names that other columns go by. */
  taken?: string[];
  busy?: boolean;
  onMend: (mend: Mend) => void;
}

export function MissingColumns({ missing, mends = [], taken = [], busy, onMend }: Props) {
  const open = missing.filter((each) => !mends.some((mend) => isSame(mend.missing, each)));
  const asked = [...mends.map((each) => each.missing), ...open.slice(0, MOST_ASKED)];
  return (
    <>
      {asked.map((each) => {
        const answer = mends.find((mend) => isSame(mend.missing, each))?.alias;
        const elsewhere = mends.filter((mend) => mend.missing.name !== each.name);
        const free = each.candidates.filter(
          (name) => !taken.includes(name) && !elsewhere.some((mend) => mend.alias === name),
        );
        const likely = free.filter((name, index) => index < BUTTONS || name === answer);
        const choice = (label: string, alias: string | null) => ({
          label,
          chosen: answer === alias,
          choose: () => onMend({ missing: each, alias }),
        });
        return (
          <Asking
            key={`${each.name}/${each.file}`}
            text={`Where is “${each.name}” in ${each.file}?`}
            reason={
              free.length
                ? `Your answer keeps the column “${each.name}”, so no recipe changes. To take a new name or drop it, leave this open and propagate.`
                : "An optional column is empty for the files that lack it."
            }
            choices={[
              ...likely.map((name) => choice(`It is “${name}”`, name)),
              choice("Nowhere: make it optional", null),
            ]}
            busy={busy}
          >
            {free.length > likely.length && (
              <Select
                size="xs"
                w={160}
                aria-label={`Another column for ${each.name}`}
                placeholder="Another column…"
                searchable
                data={free}
                value={null}
                onChange={(alias) => alias && onMend({ missing: each, alias })}
              />
            )}
          </Asking>
        );
      })}
      {open.length > MOST_ASKED && (
        <Text size="sm" c="dimmed">
          And {count(open.length - MOST_ASKED, "more missing column")}. Is it the right file?
        </Text>
      )}
    </>
  );
}
