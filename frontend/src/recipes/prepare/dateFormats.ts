/** Common ways to write a date, each with an example. */
export const DATE_FORMATS = new Map([
  ["%Y-%m-%d", "2024-12-31"],
  ["%d/%m/%Y", "31/12/2024"],
  ["%m/%d/%Y", "12/31/2024"],
  ["%d.%m.%Y", "31.12.2024"],
  ["%d-%m-%Y", "31-12-2024"],
  ["%Y/%m/%d", "2024/12/31"],
  ["%Y%m%d", "20241231"],
  ["%d/%m/%y", "31/12/24"],
  ["%m/%d/%y", "12/31/24"],
  ["%d %b %Y", "31 Dec 2024"],
  ["%d %B %Y", "31 December 2024"],
  ["%b %d, %Y", "Dec 31, 2024"],
  ["%B %d, %Y", "December 31, 2024"],
  ["%Y-%m", "2024-12"],
  ["%B %Y", "December 2024"],
  ["%Y-%m-%d %H:%M:%S", "2024-12-31 18:30:00"],
  ["%Y-%m-%dT%H:%M:%S", "2024-12-31T18:30:00"],
  ["%d/%m/%Y %H:%M", "31/12/2024 18:30"],
  ["%m/%d/%Y %H:%M", "12/31/2024 18:30"],
  ["%m/%d/%Y %I:%M %p", "12/31/2024 06:30 PM"],
]);

export const FORMAT_HELP = "%Y year, %m month, %d day, %H:%M:%S time, %b Dec";

const PARTS: Record<string, string> = {
  Y: "\\d{4}",
  y: "\\d\\d",
  m: "(0?[1-9]|1[0-2])",
  d: "(0?[1-9]|[12]\\d|3[01])",
  b: "[a-z]{3}",
  B: "[a-z]{4,}",
  p: "[ap]m",
};

/** The format that reads more of these than any other. Where day and month could swap, none. */
export function guessFormat(values: string[]): string | undefined {
  const [best, next] = [...DATE_FORMATS.keys()]
    .map((format) => {
      const source = format
        .replaceAll(".", "\\.")
        .replace(/%(.)/g, (_, part) => PARTS[part] ?? "\\d\\d?");
      const pattern = new RegExp(`^${source}$`, "i");
      return { format, fits: values.filter((value) => pattern.test(value.trim())).length };
    })
    .sort((a, b) => b.fits - a.fits);
  return best && next && best.fits > next.fits ? best.format : undefined;
}
