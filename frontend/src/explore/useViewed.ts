import { useMemo } from "react";
import { useSearchParams } from "react-router";
import type { Item } from "../api/types";
import { ANY } from "../partitions/ids";
import { usePartitions } from "../partitions/queries";
import { fitsInUrl, named, specOf } from "../partitions/specs";
import { dimensionsOf } from "../partitions/states";

/** The partitions that the URL asks to see. */
export function useViewed(item: Item) {
  const given = useSearchParams()[0].get("partitions");
  const asked = (item.partitioning && given) || ANY;
  const { data: listing, isLoading } = usePartitions(item);
  const viewed = useMemo(() => {
    const dimensions = dimensionsOf(item);
    const existing = listing?.partitions.filter((each) => each.exists).map((each) => each.id) ?? [];
    const found = listing ? named(asked, dimensions, existing) : null;
    // The server refuses a range with holes, as a recipe would. To look at data, they do no harm.
    const narrowed = found?.length && asked !== ANY ? specOf(found, dimensions) : asked;
    const spec = fitsInUrl(narrowed) ? narrowed : asked;
    return { existing, found, spec: spec === ANY ? undefined : spec };
  }, [item, listing, asked]);
  return { ...viewed, asked, ready: asked === ANY || !isLoading };
}
