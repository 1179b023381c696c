import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { Schemas, SourceDraft } from "../api/types";
import { useGraph } from "../flow/queries";

export type FilesDraft = Extract<SourceDraft, { type: "upload" | "files" }>;
export type ReadSettings = Partial<Omit<FilesDraft, "type">>;
export type Previewing = ReturnType<typeof usePreview>;
type Draft = Schemas["SourceDraftRequest"];

const ROWS = 100;

export function fetchPreview(key: string, body: Draft, signal?: AbortSignal) {
  const options = { params: { path: { key } }, body, signal };
  return ok(api.POST("/api/v1/projects/{key}/source-preview/", options));
}

/** Follows a draft. Of large files, the first rows answer at once and all rows later. */
export function usePreview(draft: Draft | null) {
  const { key } = useGraph();
  const wanted = JSON.stringify(draft);
  const [asked] = useDebouncedValue(wanted, 200);
  const query = (sample: boolean) => ({
    queryKey: ["source-preview", key, asked, sample],
    queryFn: ({ signal }: { signal: AbortSignal }) =>
      fetchPreview(key, { ...JSON.parse(asked), rows: ROWS, sample }, signal),
    staleTime: Infinity,
    gcTime: 0,
  });
  const quick = useQuery({
    ...query(true),
    enabled: asked !== "null",
    placeholderData: keepPreviousData,
  });
  const stale = !draft || asked !== wanted || quick.isPlaceholderData;
  const whole = useQuery({ ...query(false), enabled: !stale && !!quick.data?.sampled });
  const error = stale ? null : (quick.error ?? whole.error);
  const preview = error ? undefined : (whole.data ?? quick.data);
  return {
    preview,
    error,
    /** Whether `preview` is still that of an earlier draft. */
    stale,
    complete: !stale && (!!error || preview?.sampled === false),
  };
}
