/** Changes to a list in a draft, each giving a new list. */

export function patched<T>(list: T[], index: number, fields: Partial<T>): T[] {
  return list.map((each, at) => (at === index ? { ...each, ...fields } : each));
}

export function without<T>(list: T[], index: number): T[] {
  return list.filter((_, at) => at !== index);
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b || !a || !b || typeof a !== "object" || typeof b !== "object") return a === b;
  const [left, right] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  return [...Object.keys(left), ...Object.keys(right)].every((key) => same(left[key], right[key]));
}
