/** The columns and rows between steps: previews of the draft, cut short. */
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { keys } from "../../api/queryClient";
import type { Column } from "../../api/types";
import { useGraph } from "../../flow/queries";
import type { FormProps } from "../form";
import type { PaneProps } from "../PreviewPane";
import { checkDraft, type RecipeDraft } from "../preview";
import { kindOf } from "./catalogue";
import { atStep, faultOf, isStray, type Remark, reach } from "./faults";
import type { Settings } from "./kind";
import { useSteps } from "./store";

type Form = FormProps<Settings>;

/** It writes to no dataset of the Flow, whose readers might not do with these columns. */
export function cutTo({ draft, settings }: Form, count: number): RecipeDraft {
  return {
    ...draft,
    id: null,
    outputs: [null],
    partitioning: settings.redispatch ? null : draft.partitioning,
    settings: { steps: settings.steps.slice(0, count), redispatch: false },
  };
}

/** If an earlier step is broken, these are the columns before that one. */
export function useColumnsBefore(form: Form, index: number): Column[] | undefined {
  const { key } = useGraph();
  const input = form.tables[0]?.columns ?? [];
  async function columnsAfter(count: number, signal: AbortSignal): Promise<Column[]> {
    if (!count) return input;
    const { columns, problem } = await checkDraft(key, cutTo(form, count), false, signal);
    const fault = faultOf(problem, form.settings.steps);
    return fault && fault.index < count ? columnsAfter(fault.index, signal) : columns;
  }
  const { data } = useQuery({
    queryKey: keys.derived(key, "columns", JSON.stringify(cutTo(form, index)), input),
    queryFn: ({ signal }) => columnsAfter(index, signal),
    enabled: index > 0 && form.tables.length > 0,
    staleTime: Infinity,
    gcTime: 30_000,
  });
  return index > 0 ? data : input;
}

function useRows(form: Form, count: number, enabled: boolean) {
  const { key } = useGraph();
  const { data, error } = useQuery({
    queryKey: keys.derived(key, "rows", JSON.stringify(cutTo(form, count))),
    queryFn: ({ signal }) =>
      reach(form.settings.steps, count, (each) => checkDraft(key, cutTo(form, each), true, signal)),
    enabled,
    staleTime: Infinity,
    gcTime: 30_000,
  });
  return enabled ? { ...data, error, waiting: !data && !error } : undefined;
}

export interface Stage extends Pick<PaneProps, "preview" | "error"> {
  /** How many steps these rows have been through, and of how many. */
  count: number;
  total: number;
  /** The step that keeps the grid from going further. */
  stop?: Remark;
  /** The step that is previewed, unless the grid stops before it. */
  after?: number;
  marked: string[];
  /** What keeps the rows from being split into partitions. The steps show theirs all the same. */
  unsplit?: string;
}

/** What the grid shows. It stays as it is until all about the next one is known. */
export function useStage(form: Form, pane: PaneProps): Stage & { stale: boolean } {
  const { steps } = form.settings;
  const total = steps.length;
  const previewed = useSteps((state) => state.previewed);
  const step = steps[previewed ?? total];
  const wanted = step ? (previewed as number) + 1 : total;

  // The page's own preview waits for a pause in typing, and these wait for it.
  const problem = pane.stale ? undefined : pane.preview?.problem;
  const named = faultOf(problem, steps);
  const ofSplitting = /^(partitioning|outputs)/.test(problem?.field ?? "") ? problem : undefined;
  const splits = form.settings.redispatch && !pane.lacksInputs;
  const unsplit = splits ? (pane.lacking ?? ofSplitting?.message) : undefined;
  const troubled = !!named || !!unsplit || (isStray(problem) && total > 0);
  const sound = useRows(form, named?.index ?? total, troubled);
  const faults = [...(sound?.faults ?? []), ...(named ? [named] : [])];
  const most = faults[0]?.index ?? total;
  const cut = useRows(form, wanted, !pane.stale && !!(pane.preview || unsplit) && wanted < most);
  const { preview, error } = cut ?? sound ?? pane;
  const count = (cut ?? sound)?.count ?? total;
  // What a later step deletes is not computed, and fails only when it is looked at.
  faults.unshift(...(cut?.faults ?? []));
  const before = useColumnsBefore(form, step ? wanted - 1 : 0);

  const after = step && count === wanted ? wanted - 1 : undefined;
  const acts = after !== undefined && step?.enabled && before;
  const changed = acts ? (kindOf(step).changes?.(step) ?? []) : [];
  const marked = (acts ? (preview?.columns ?? []) : [])
    .map((each) => each.name)
    .filter((name) => changed.includes(name) || !before?.some((each) => each.name === name));
  const stop = count < wanted ? faults[0] : undefined;
  const stage: Stage = { preview, error, count, total, stop, after, marked, unsplit };

  const stale = pane.stale || !!sound?.waiting || !!cut?.waiting;
  const [last, setLast] = useState(stage);
  const gist = ({ preview, error, ...rest }: Stage) => JSON.stringify(rest);
  if (!stale && (last.preview !== preview || last.error !== error || gist(last) !== gist(stage))) {
    setLast(stage);
  }

  const found = (sound ?? pane).preview?.findings ?? [];
  const findings = found.flatMap(
    ({ field, message, level }) => atStep(field, message, level) ?? [],
  );
  const remarks = pane.stale ? null : JSON.stringify(stale ? { faults } : { faults, findings });
  useEffect(() => {
    if (remarks) useSteps.setState(JSON.parse(remarks));
  }, [remarks]);

  return { ...(stale ? last : stage), stale };
}
