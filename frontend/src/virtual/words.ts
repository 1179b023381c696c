export const MEANING =
  "A virtual dataset is not stored: its recipe runs as a part of each recipe that reads it.";

/** For an activity that computes virtual datasets on its way. */
export const foldedIn = (names: string[]) =>
  `Computes virtual ${new Intl.ListFormat("en-GB").format(names)} on the way`;
