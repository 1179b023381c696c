const MONTH =
  /^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|[qw])?$/i;

/** Such a number tells a new edition of the same rows, as in `sales_v2` or `sales (1)`. */
const EDITION = /(?<![a-z])(v|ver|version|rev)[ _.-]?\d|\(\d{1,2}\)/i;

const wordsOf = (file: string) =>
  file
    .normalize()
    .replace(/(\.[a-z]\w*)?(\.gz)?$/i, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** A name that SQL can use without quotes. */
export function nameFromFile(file: string): string {
  const name = wordsOf(file).join("_") || "data";
  return /^\d/.test(name) ? `data_${name}` : name;
}

/** What is left of a file's name without numbers and months. */
export function seriesOf(file: string): string {
  const words = wordsOf(file).flatMap((word) => word.split(/\d+/));
  return words.filter((word) => !MONTH.test(word)).join("_");
}

/** Whether they are named like the parts of one table, such as one file for each month. */
export const isSeries = (files: { name: string }[]) =>
  !files.some((file) => EDITION.test(file.name)) &&
  new Set(files.map((file) => seriesOf(file.name).toLowerCase())).size === 1;

export function listFiles(files: { name: string }[]): string {
  const names = files.map((file) => file.name);
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : names.join(", ");
}
