import { useSearchParams } from "react-router";
import type { Item } from "../api/types";
import { useViewed } from "../explore/useViewed";
import { useStatuses } from "../flow/queries";
import type { Chosen } from "./files";

export type Browsed = ReturnType<typeof useBrowsed>;

/** The place in a folder that the URL asks to see. Of several partitions, it is the last. */
export function useBrowsed(item: Item) {
  const [params] = useSearchParams();
  const status = useStatuses()?.[item.id];
  const { existing, found } = useViewed(item);
  const version = Number(params.get("version")) || undefined;
  const partitions = version ? undefined : (found?.at(-1) ?? existing.at(-1));
  const filled = !!version || (item.partitioning ? !!partitions : !!status?.version);
  return {
    chosen: { partitions, version } satisfies Chosen,
    existing,
    filled,
    /** Whether it is too early to tell if there are files. */
    waiting: !filled && (!status || (!!status.version && !existing.length)),
    under: params.get("under") ?? "",
    search: params.get("search") ?? "",
    file: params.get("file") ?? undefined,
    page: Math.max(Math.floor(Number(params.get("page"))) || 1, 1),
  };
}
