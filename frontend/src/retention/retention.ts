import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";

export type Retention = Schemas["Retention"];

export function useRetention() {
  const { key } = useGraph();
  return useQuery({
    queryKey: keys.derived(key, "retention"),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/retention/", { params: { path: { key } } })),
  });
}

export function period(days: number | null): string {
  if (days === null) return "For ever";
  return days ? count(days, "day") : "Until the next cleanup";
}

export function versionsRule({ version_days: days, version_count: last }: Retention): string {
  if (days === null) return "All versions are kept.";
  const when = days ? `${count(days, "day")} after` : "soon after";
  const spared = last === 1 ? "latest" : `latest ${last}`;
  return `Earlier versions are removed ${when} they were replaced${last ? `, except the ${spared}` : ""}.`;
}

/** Whether `after` lets a cleanup remove something that `before` keeps. */
export function keepsLess(before: Retention, after: Retention): boolean {
  const amount = (value: number | boolean | null) => (value === null ? Infinity : Number(value));
  return (Object.keys(before) as (keyof Retention)[]).some(
    (name) => amount(after[name]) < amount(before[name]),
  );
}
