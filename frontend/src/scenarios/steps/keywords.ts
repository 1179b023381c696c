/** Keywords such as PREVIOUS_DAY, and what they would mean for a run that started now. */
import type { Item } from "../../api/types";
import { ANY } from "../../partitions/ids";
import { type Dimension, type Period, timePosition } from "../../partitions/periods";
import { selectionsOf, spanIn, spanSpec, specLabel } from "../../partitions/specs";
import { dimensionsOf } from "../../partitions/states";

export const KEYWORDS: Record<Period, Record<string, string>> = {
  hour: {
    PREVIOUS_HOUR: "Last hour",
    CURRENT_HOUR: "This hour",
    "CURRENT_HOUR-24/PREVIOUS_HOUR": "Last 24 hours",
  },
  day: {
    PREVIOUS_DAY: "Yesterday",
    CURRENT_DAY: "Today",
    "CURRENT_DAY-2": "The day before yesterday",
    "CURRENT_DAY-7/PREVIOUS_DAY": "Last 7 days",
  },
  month: {
    PREVIOUS_MONTH: "Last month",
    CURRENT_MONTH: "This month",
    "CURRENT_MONTH-12/PREVIOUS_MONTH": "Last 12 months",
  },
  year: { PREVIOUS_YEAR: "Last year", CURRENT_YEAR: "This year" },
};

const PERIODS = Object.keys(KEYWORDS) as Period[];

/** Those of the period itself, and of the next longer one. */
export function keywordsFor(period: Period): [keyword: string, label: string][] {
  const at = PERIODS.indexOf(period);
  return PERIODS.slice(at, at + 2).flatMap((each) => Object.entries(KEYWORDS[each]));
}

export const hasKeyword = (spec: string) => /(CURRENT|PREVIOUS)_/.test(spec);

/** Null where the time's part is not one that can be read here. */
export function meaningOf(spec: string, dimensions: Dimension[], now: Date): string | null {
  const time = timePosition(dimensions);
  const period = dimensions[time]?.period;
  const pieces = selectionsOf(spec, dimensions)?.map((parts) => {
    const span = period && spanIn(parts[time] as string, period, now);
    return span && parts.with(time, spanSpec(period, span)).join("|");
  });
  return pieces?.every(Boolean) ? specLabel(pieces.join(), dimensions) : null;
}

/** The id of the period that one keyword stands for. */
export function periodOf(keyword: string, now: Date): string | null {
  const period = PERIODS.find((each) => keyword.includes(`_${each.toUpperCase()}`));
  const span = period && !keyword.includes("/") && spanIn(keyword, period, now);
  return span ? spanSpec(period, span) : null;
}

/** What a scenario most often builds: the period that has just ended. */
export function usualSpec(item: Item): string {
  const parts = dimensionsOf(item).map(({ period }) =>
    period ? `PREVIOUS_${period.toUpperCase()}` : ANY,
  );
  return parts.every((part) => part === ANY) ? ANY : parts.join("|");
}
