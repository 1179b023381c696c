/** A moment as the project's clocks show it, such as "Sat 26 Dec 2026, 06:00". */
export function inZone(iso: string, timeZone: string): string {
  const format = (zone: string) => {
    const date = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
    const moment = new Date(iso);
    const day = moment.toLocaleDateString("en-GB", { ...date, timeZone: zone }).replace(",", "");
    return `${day}, ${moment.toLocaleTimeString("en-GB", { timeStyle: "short", timeZone: zone })}`;
  };
  try {
    return format(timeZone);
  } catch {
    // The server may know a zone that this browser does not.
    return `${format("UTC")} UTC`;
  }
}
