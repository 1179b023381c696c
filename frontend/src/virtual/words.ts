export const MEANING =
  "A virtual dataset is not stored: its recipe runs as a part of each recipe that reads it.";

const MOST_NAMED = 6;

/** For an activity that computes virtual datasets on its way. */
export function foldedIn(names: string[]): string {
  const shown =
    names.length > MOST_NAMED
      ? [...names.slice(0, MOST_NAMED - 1), `${names.length - MOST_NAMED + 1} more`]
      : names;
  return `Computes virtual ${new Intl.ListFormat("en-GB").format(shown)} on the way`;
}
