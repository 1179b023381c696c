import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../../api/client";
import { useGraph } from "../../flow/queries";
import type { FormProps } from "../form";
import type { Settings } from "./code";

/** The last run of the preview, which the form and the pane share. Only `run` starts one. */
export function useTrial({ draft, outputNames, settings }: FormProps<Settings>) {
  const { key } = useGraph();
  const body = { recipe: { ...draft, shown: 0 }, output_names: outputNames };
  const asked = JSON.stringify(body);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["python preview", key, draft.id],
    queryFn: async ({ signal }) => {
      const options = { params: { path: { key } }, body, signal };
      const answer = await ok(api.POST("/api/v1/projects/{key}/python-preview/", options));
      return { ...answer, asked, code: settings.code };
    },
    enabled: false,
    retry: false,
    gcTime: 0,
  });
  return {
    trial: data,
    error,
    running: isFetching,
    stale: !!data && data.asked !== asked,
    run: () => refetch({ cancelRefetch: false }),
  };
}
