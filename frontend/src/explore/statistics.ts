/** Columns' statistics: fetching them for the columns in view, and putting them in words. */
import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, ok } from "../api/client";
import type { Schemas } from "../api/types";
import { valueLabel } from "../partitions/ids";
import type { Found } from "./useExplored";

export type Statistics = Schemas["ColumnStatistics"];

const BATCH = 12;
/** Long enough for columns that only scroll past to be gone again. */
const GATHER_MS = 100;

interface Wish {
  name: string;
  signal: AbortSignal;
  resolve: (found: Promise<Statistics>) => void;
}

/** Fetches the statistics of one set of rows. */
export class Profiler {
  private wishes: Wish[] = [];
  private working = false;

  constructor(
    private readonly path: { key: string; item: string },
    readonly found: Found,
  ) {}

  async fetch(columns: string[], detailed: boolean): Promise<Statistics[]> {
    const body = { ...this.found.question, columns, detailed };
    const answer = await ok(
      api.POST("/api/v1/projects/{key}/items/{item}/statistics/", {
        params: { path: this.path },
        body,
      }),
    );
    if (answer.problem) throw new Error(answer.problem.message);
    if (answer.stamp !== this.found.stamp)
      throw new Error("The data has changed. Reload the page.");
    return answer.columns;
  }

  /** Headers share their requests, one at a time. */
  brief(name: string, signal: AbortSignal): Promise<Statistics> {
    const promise = new Promise<Statistics>((resolve) =>
      this.wishes.push({ name, signal, resolve }),
    );
    if (!this.working) this.work();
    return promise;
  }

  private async work() {
    this.working = true;
    while (this.wishes.length) {
      await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
      this.wishes = this.wishes.filter((each) => !each.signal.aborted);
      const batch = this.wishes.splice(0, BATCH);
      if (!batch.length) break;
      const answer = this.fetch(
        batch.map((each) => each.name),
        false,
      );
      for (const [index, { resolve }] of batch.entries()) {
        resolve(answer.then((columns) => columns[index] as Statistics));
      }
      await Promise.allSettled([answer]);
    }
    this.working = false;
  }
}

export const ProfilerContext = createContext<Profiler | null>(null);

/** Kept by the data's stamp, so that news of other datasets does not compute them again. */
export function useStatistics(name: string, detailed: boolean) {
  const profiler = use(ProfilerContext) as Profiler;
  const { stamp, question } = profiler.found;
  return useQuery({
    queryKey: ["statistics", stamp, question, name, detailed],
    queryFn: async ({ signal }) =>
      detailed
        ? ((await profiler.fetch([name], true))[0] as Statistics)
        : profiler.brief(name, signal),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Never rounded to none or to all. */
export function share(part: number, whole: number): string {
  const percent = whole ? Math.round((100 * part) / whole) : 0;
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

export function binLabel({ low, high, single }: Schemas["Bin"], max: string | null): string {
  if (single || (high === null && low === max)) return low;
  return high === null ? `${low} to ${max}` : `${low} to under ${high}`;
}

/** The histogram, or for text its commonest values. */
export function barsOf({ histogram, commonest, max }: Statistics) {
  return histogram.length
    ? histogram.map((bin) => ({ label: binLabel(bin, max), rows: bin.rows }))
    : commonest.map(({ value, rows }) => ({ label: valueLabel(value), rows }));
}

/** As a CSS height. A bar with any rows can be seen. */
export function barHeight(rows: number, bars: { rows: number }[]): string {
  return rows ? `max(2px, ${(100 * rows) / Math.max(...bars.map((each) => each.rows))}%)` : "0";
}
