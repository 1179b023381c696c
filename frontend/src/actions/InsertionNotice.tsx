import { useGraph } from "../flow/queries";
import type { Dimension } from "../settings/dimensions";
import { dimensionsIn } from "../settings/repartitioning";
import { same } from "../shell/lists";
import { Notice } from "../shell/Notice";
import type { Arrival } from "./arriving";
import { listed } from "./edits";

interface Props {
  arrival: Arrival;
  /** The name and dimensions of the new recipe's first output. */
  output: string;
  dimensions: Dimension[];
}

const layout = (dimensions: Dimension[]) => dimensions.map(({ name, period }) => [name, period]);

/** What saving a recipe that is inserted on an arrow does to the readers. */
export function InsertionNotice({ arrival: { item, readers }, output, dimensions }: Props) {
  const graph = useGraph();
  if (!readers.length) return null;
  const ids = readers.map(({ id }) => id);
  const alike = same(layout(dimensions), layout(dimensionsIn(graph, item)));
  return (
    <Notice tone={alike ? "info" : "warning"}>
      {listed(graph, ids)} will read {output} in place of {graph.nameOf(item)}.
      {!alike && " It is partitioned otherwise, so dependencies that no longer fit are dropped."}
    </Notice>
  );
}
