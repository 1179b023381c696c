/** A long name then wraps between its words, and not within one. */
export const breakingAtUnderscores = (name: string) =>
  name.split(/(?<=_)/).flatMap((part, index) => [part, <wbr key={index} />]);
