import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { SourceDraft } from "../api/types";
import { useGraph } from "../flow/queries";
import type { Partitioning } from "../settings/dimensions";

/** What a source's files look like. With `item`, also how that differs from its schema. */
export function useDetection(
  source: SourceDraft | null,
  item?: string,
  partitioning?: Partitioning | null,
) {
  const { key, items, editable } = useGraph();
  const wanted = JSON.stringify(source && { source, partitioning });
  const [asked] = useDebouncedValue(wanted, 300);
  const { data, error } = useQuery({
    queryKey: ["detection", key, asked, item, items.get(item ?? "")?.schema],
    queryFn: () =>
      ok(
        api.POST("/api/v1/projects/{key}/source-preview/", {
          params: { path: { key } },
          body: { ...JSON.parse(asked), item },
        }),
      ),
    enabled: editable && asked !== "null",
    gcTime: 0,
  });
  // An answer about earlier settings must not pass for one about these.
  const current = asked === wanted;
  return { detection: current ? data : undefined, error: current ? error : null };
}
