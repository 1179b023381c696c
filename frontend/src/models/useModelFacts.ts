import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { formatNumber } from "../shell/format";
import { useModelVersions } from "./queries";
import { aimOf } from "./training";
import { ALGORITHMS, METRICS, mainMetric, metricText, TASKS } from "./words";

/** For the side panel. The active version knows better than the recipe what it predicts. */
export function useModelFacts(model: Item): [name: string, value: string][] {
  const graph = useGraph();
  const { data, isPlaceholderData } = useModelVersions(model, { active: true, limit: 1 });
  const active = isPlaceholderData ? undefined : data?.versions[0];
  const aim = active?.summary ?? aimOf(graph, model.id);
  const facts: [string, string][] = [];
  if (aim) facts.push(["Predicts", aim.target], ["Task", TASKS[aim.task]]);
  if (!active) return facts;
  if (model.partitioning) return [...facts, ["Trained partitions", formatNumber(data?.total ?? 0)]];
  facts.push(["Active version", `Version ${active.number}`]);
  if (!active.summary) return facts;
  const { algorithm, metric } = active.summary;
  const { value, baseline } = mainMetric(active.summary) ?? {};
  return [
    ...facts,
    ["Algorithm", ALGORITHMS[algorithm].label],
    [METRICS[metric].label, metricText(metric, value)],
    ["Baseline", metricText(metric, baseline)],
  ];
}
