import "./build.css";
import { Checkbox, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { ApiError, api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { BuildRequest } from "../api/types";
import { useCanvas } from "../canvas/store";
import type { Graph } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { remember } from "../jobs/queries";
import { showJob } from "../live/store";
import { ScenarioFromBuild } from "../scenarios/FromBuild";
import { FormDialog } from "../shell/FormDialog";
import { count } from "../shell/format";
import { Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { ModePicker } from "./ModePicker";
import { PartitionChoices } from "./PartitionChoices";
import { PlanView } from "./PlanView";
import { type Choice, usePlan } from "./usePlan";

interface Props {
  request: BuildRequest;
  /** For a page that has no job drawer. */
  thenShowFlow?: boolean;
  onClose: () => void;
}

function titleOf(graph: Graph, { targets = [], zone }: BuildRequest): string {
  const [first, ...others] = targets;
  if (!first) return zone ? `Build all in ${graph.nameOf(zone)}` : "Build all";
  const verb = graph.recipes.has(first)
    ? "Run"
    : graph.items.get(first)?.kind === "model"
      ? "Train"
      : "Build";
  return `${verb} ${graph.nameOf(first)}${others.length ? ` and ${others.length} more` : ""}`;
}

export function BuildDialog({ request: { partitions, ...asked }, thenShowFlow, onClose }: Props) {
  const graph = useGraph();
  const navigate = useNavigate();
  const { key } = graph;
  const fromSource = !!asked.targets?.some((id) => graph.items.has(id) && !graph.parents.has(id));
  const [request, setRequest] = useState<BuildRequest>({
    mode: fromSource ? "outputs" : "upstream",
    ...asked,
  });
  const set = (fields: BuildRequest) => setRequest({ ...request, ...fields });
  const { answer, choices, ...planning } = usePlan(request, partitions);
  const plan = answer?.plan;
  const [picking, setPicking] = useState(false);
  const [confirmed, setConfirmed] = useState(false);
  const start = useMutation({
    mutationKey: keys.jobs(key),
    mutationFn: (body: BuildRequest) =>
      ok(api.POST("/api/v1/projects/{key}/jobs/", { params: { path: { key } }, body })),
    onSuccess: (job) => {
      remember(key, job);
      showJob(job.id);
      onClose();
      if (thenShowFlow) navigate(paths.flow(key, asked.targets?.[0]));
    },
    onError: () => void refresh(keys.jobs(key)),
  });
  // A plan looks at the sources' files afresh, and the badges must not disagree with it.
  useEffect(() => void refresh(keys.derived(key, "states")), [key]);
  // The canvas is drawn plain again while the server works, and not when its answer is to be shown.
  const marked = start.isPending || start.isSuccess ? undefined : plan;
  useEffect(() => {
    if (!marked) return;
    const planned = marked.groups.flatMap((each) => [each.recipe_id, ...each.output_ids]);
    useCanvas.setState({ planned: new Set(planned) });
    return () => useCanvas.setState({ planned: null });
  }, [marked]);

  // Enter works before the plan has arrived: the server plans again, and refuses if it must.
  useEffect(() => {
    if (!confirmed || !(planning.request || planning.error)) return;
    setConfirmed(false);
    if (planning.request) start.mutate(planning.request);
  }, [confirmed, planning.request, planning.error, start.mutate]);

  const size = plan?.total ?? 0;
  const unknown = !plan || planning.stale;
  const tooMany =
    choices.length === 1 &&
    planning.error instanceof ApiError &&
    planning.error.field === "partitions";
  function errorOf({ items, spec }: Choice): string | undefined {
    if (tooMany) return planning.error?.message;
    const found = plan?.problems.find((p) => p.kind === "partitions" && items.includes(p.node));
    if (!found || planning.stale) return undefined;
    if (!spec) return "Say which partitions to build, or * for all.";
    return found.message.replace(`${graph.nameOf(found.node)}: `, "");
  }
  const allMatch =
    plan && !plan.schema_updates.length && plan.problems.every((p) => p.kind !== "schema");
  return (
    <FormDialog
      title={titleOf(graph, request)}
      size={780}
      submit={size ? `Build ${count(size, "activity", "activities")}` : "Build"}
      focusSubmit
      disabled={tooMany || (!unknown && (!size || plan.problems.length > 0))}
      // Escape closes the picker first.
      dirty={picking}
      onSubmit={() => (planning.request ? start.mutate(planning.request) : setConfirmed(true))}
      onClose={onClose}
      busy={confirmed || start.isPending}
      error={
        tooMany
          ? null
          : (planning.error ?? (start.submittedAt > planning.answeredAt ? start.error : null))
      }
      aside={
        <>
          <Checkbox
            size="xs"
            className="build"
            label={
              <>Update output schemas {allMatch && <span className="muted">(all match)</span>}</>
            }
            checked={request.update_schemas ?? false}
            onChange={(event) => set({ update_schemas: event.target.checked })}
          />
          <ScenarioFromBuild request={planning.request} />
        </>
      }
    >
      <Stack gap="sm" className="build">
        <ModePicker
          mode={request.mode ?? "upstream"}
          stopAtZone={request.stop_at_zone ?? false}
          onChange={(mode, stop_at_zone) => set({ mode, stop_at_zone })}
          withDirections={!request.all}
          onlyDownstream={fromSource}
          withZones={graph.zones.size > 0 && (!request.all || !!request.zone)}
        />
        <PartitionChoices
          choices={choices}
          errorOf={errorOf}
          onChange={planning.choose}
          onToggle={setPicking}
        />
        {answer ? (
          <PlanView
            {...answer}
            stale={planning.stale}
            onSkipMissing={(skip_missing) => set({ skip_missing })}
            onAddTarget={(id) => set({ targets: [...(request.targets ?? []), id] })}
            onUpdateSchemas={() => set({ update_schemas: true })}
            onLeave={onClose}
          />
        ) : (
          !planning.error && <Waiting />
        )}
      </Stack>
    </FormDialog>
  );
}
