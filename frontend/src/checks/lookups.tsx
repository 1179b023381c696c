/** Data checks that point to another dataset, when that is deleted or they are pasted. */
import type { Item, Operation } from "../api/types";
import { update } from "../flow/editing";
import type { Graph } from "../flow/graph";
import { Notice } from "../shell/Notice";

export const lookedUp = (item: Item) =>
  item.checks.flatMap((each) => (each.type === "present_in" ? [each.dataset] : []));

/** What an earlier release left in the clipboard has no checks. */
export const repointedChecks = ({ checks = [] }: Item, to: (id: string) => string) =>
  checks.map((each) =>
    each.type === "present_in" ? { ...each, dataset: to(each.dataset) } : each,
  );

const losing = (graph: Graph, gone: Set<string>) =>
  graph.snapshot.items.filter(
    (item) => !gone.has(item.id) && lookedUp(item).some((id) => gone.has(id)),
  );

export function droppingLookups(graph: Graph, gone: Set<string>): Operation[] {
  return losing(graph, gone).map(({ id, checks }) =>
    update(id, {
      checks: checks.filter((each) => each.type !== "present_in" || !gone.has(each.dataset)),
    }),
  );
}

export function LookupsLost({ graph, gone }: { graph: Graph; gone: Set<string> }) {
  const names = losing(graph, gone).map((item) => item.name);
  return names.length ? (
    <Notice tone="warning" title="Data checks look values up in it">
      Those checks are removed from {names.join(", ")}.
    </Notice>
  ) : null;
}
