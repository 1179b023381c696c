/** The common schedules, to and from cron text. The server is the judge of all others. */

export type Rhythm = "hourly" | "daily" | "weekdays" | "weekly" | "monthly";

export interface Schedule {
  rhythm: Rhythm;
  minute: number;
  hour: number;
  /** As cron counts them, from Sunday as 0. */
  weekdays: number[];
  /** Of the month, or `L` for its last. */
  day: string;
}

export const USUAL: Schedule = { rhythm: "daily", minute: 0, hour: 6, weekdays: [1], day: "1" };

export const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
export const WEEK = [1, 2, 3, 4, 5, 6, 0];

export function toCron({ rhythm, minute, hour, weekdays, day }: Schedule): string {
  const rest = {
    hourly: "* * * *",
    daily: `${hour} * * *`,
    weekdays: `${hour} * * 1-5`,
    weekly: `${hour} * * ${weekdays.toSorted().join()}`,
    monthly: `${hour} ${day} * *`,
  };
  return `${minute} ${rest[rhythm]}`;
}

const COMMON =
  /^([0-5]?\d) (\*|[01]?\d|2[0-3]) (\*|L|[1-9]|[12]\d|3[01]) \* (\*|1-5|[0-7](?:,[0-7])*)$/;

const tidied = (cron: string) => cron.trim().split(/\s+/).join(" ");

/** Null for one that only cron text can say. */
export function fromCron(cron: string): Schedule | null {
  const [, minute, hour, day, weekday] = COMMON.exec(tidied(cron)) ?? [];
  if (!minute || !day || !weekday) return null;
  const everyDay = day === "*" && weekday === "*";
  if (hour === "*") return everyDay ? { ...USUAL, rhythm: "hourly", minute: +minute } : null;
  const at = { ...USUAL, minute: +minute, hour: Number(hour) };
  if (everyDay) return at;
  if (day !== "*") return weekday === "*" ? { ...at, rhythm: "monthly", day } : null;
  if (weekday === "1-5") return { ...at, rhythm: "weekdays" };
  const weekdays = [...new Set(weekday.split(",").map((each) => +each % 7))];
  return { ...at, rhythm: "weekly", weekdays };
}

export const twoDigits = (number: number) => String(number).padStart(2, "0");

export function scheduleInWords(cron: string): string {
  const schedule = fromCron(cron);
  if (!schedule) {
    const [whole, step = "1"] =
      /^\*(?:\/(1|2|3|4|5|6|10|12|15|20|30))? \* \* \* \*$/.exec(tidied(cron)) ?? [];
    if (!whole) return `On the schedule ${cron}`;
    return step === "1" ? "Every minute" : `Every ${step} minutes`;
  }
  const { rhythm, minute, hour, weekdays, day } = schedule;
  if (rhythm === "hourly")
    return minute ? `Every hour at :${twoDigits(minute)}` : "Every full hour";
  const named = WEEK.filter((each) => weekdays.includes(each)).map((each) => DAYS[each] as string);
  const days = {
    daily: "Every day",
    weekdays: "Monday to Friday",
    weekly: `Every ${new Intl.ListFormat("en-GB").format(named)}`,
    monthly: `On ${day === "L" ? "the last day" : `day ${day}`} of each month`,
  };
  return `${days[rhythm]} at ${twoDigits(hour)}:${twoDigits(minute)}`;
}
