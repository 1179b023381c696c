import type { Column } from "../../api/types";
import { aliasesOf, type Declared, folded, type Row } from "./rows";
import { typeError } from "./types";

export interface Faults {
  /** Errors, which keep the schema from being saved. */
  name: string;
  type: string;
  /** About how a source's files would be read. They may yet change, so it is no error. */
  warning: string;
}

/** By a row's key. `inFiles` has a source's columns by folded name, once they are known. */
export function faultsOf(
  rows: Row[],
  declared: Declared,
  source: boolean,
  inFiles?: Map<string, Column>,
): Map<string, Faults> {
  const named = new Map<string, Row>();
  const freed = new Map<string, Row>();
  // Of two rows with one name, the one that had it before is not at fault.
  const untouched = rows.filter((row) => row.key === row.name);
  for (const row of [...untouched, ...rows]) {
    if (!named.has(folded(row.name))) named.set(folded(row.name), row);
    if (source && aliasesOf(row).includes(row.key)) freed.set(folded(row.key), row);
  }

  function nameError(row: Row) {
    if (row.key === row.name) return "";
    if (!row.name.trim()) return "Enter a name.";
    if (named.get(folded(row.name)) !== row) return "Another column has this name.";
    const other = freed.get(folded(row.name));
    return other ? `The files' ${other.key} is read as ${other.name}. Choose another name.` : "";
  }

  function warning(row: Row) {
    if (!inFiles || !row.name.trim()) return "";
    const aliases = aliasesOf(row);
    const taken = aliases.find((alias) => named.has(folded(alias)));
    if (taken) return `The alias ${taken} has no effect while another column has that name.`;
    const found = [row.name, ...aliases].flatMap((name) => inFiles.get(folded(name)) ?? []);
    const [first, second] = found;
    if (first && second && !first.optional && declared.get(row.key)?.name !== row.name) {
      return `The files have ${first.name} too, which is read in place of ${second.name}.`;
    }
    if (row.optional || second || (first && !first.optional)) return "";
    return `${first ? "Some files lack" : "No file has"} this column, so reading will fail. Make it optional, or add its name in the files as an alias.`;
  }

  const faults = rows.map((row) => {
    const name = nameError(row);
    const type = row.type === declared.get(row.key)?.type ? "" : typeError(row.type);
    return [row.key, { name, type, warning: name ? "" : warning(row) }] as const;
  });
  return new Map(faults);
}
