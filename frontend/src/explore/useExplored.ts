import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useSearchParams } from "react-router";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { Item, Schemas } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { filledIn, NO_FILTER, parseFilter } from "./filters";
import { useViewed } from "./useViewed";

export const BLOCK = 200;

/** Which rows are meant. */
export type Question = Pick<
  Schemas["RowSearchRequest"],
  "partitions" | "version" | "search" | "filter"
>;
export type Explored = ReturnType<typeof useExplored>;
/** The first rows, with the question that they answer. */
export type Found = Schemas["MatchingRows"] & { question: Question };

export function fetchRows(key: string, item: string, question: Schemas["RowSearchRequest"]) {
  const options = { params: { path: { key, item } }, body: { limit: BLOCK, ...question } };
  return ok(api.POST("/api/v1/projects/{key}/items/{item}/search/", options));
}

/** The rows that the URL asks to see. They are fetched only while they are `shown`. */
export function useExplored(item: Item, shown: boolean) {
  const { key } = useGraph();
  const [params] = useSearchParams();
  const viewed = useViewed(item);
  const status = useStatuses()?.[item.id];
  const version = Number(params.get("version")) || undefined;
  const [search, text] = [params.get("search") || undefined, params.get("filter") ?? ""];
  const parsed = useMemo(() => parseFilter(text), [text]);
  const filter = parsed ?? NO_FILTER;
  const sent = filledIn(filter);
  const question: Question = {
    version,
    partitions: version ? undefined : viewed.spec,
    search,
    filter: sent.conditions.length ? sent : undefined,
  };
  const unbuilt = !version && !item.source && !item.virtual && !!status && !status.version;
  const noneFound = !!question.partitions && viewed.found?.length === 0;
  const readable = !!status && !unbuilt && !noneFound && status.state !== "broken";
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: keys.derived(key, "rows", item.id, question, shown),
    queryFn: async (): Promise<Found> => {
      const page = await fetchRows(key, item.id, question);
      // Reading a source is what counts its rows.
      if (item.source && status?.rows !== page.total) refresh(keys.derived(key, "states"));
      return { ...page, question };
    },
    enabled: shown && viewed.ready && readable,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return {
    ...{ item, viewed, status, question, filter, unbuilt, noneFound, error },
    found: readable ? data : undefined,
    /** Whether `found` still answers the question before. */
    behind: isPlaceholderData && readable,
    garbled: !parsed,
    filtered: !!(question.search || question.filter),
  };
}
