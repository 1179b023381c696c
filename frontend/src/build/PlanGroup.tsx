import { Anchor, Loader, UnstyledButton } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, Play } from "lucide-react";
import { useState } from "react";
import { keys } from "../api/queryClient";
import type { Activity, BuildRequest, Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { idLabel } from "../partitions/ids";
import { specLabel, specOf } from "../partitions/specs";
import { dimensionsOf } from "../partitions/states";
import { count, formatNumber } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { foldedIn } from "../virtual/words";
import { fetchPlan } from "./usePlan";

type Group = Schemas["ActivityGroup"];

const PAGE = 100;

const REASONS: Record<Activity["reason"], string> = {
  forced: "forced",
  never_built: "not built yet",
  recipe_changed: "the recipe changed",
  variable_changed: "a variable changed",
  settings_changed: "an input's settings changed",
  source_changed: "a source's files changed",
  input_changed: "an input's data changed",
  upstream_rebuilt: "an input is rebuilt",
};

/** The first activity's explanation may name partitions that the others do not read. */
function why(group: Group): string {
  if (group.count <= 1) return group.explanation;
  const reasons = Object.entries(group.reasons) as [Activity["reason"], number][];
  const text = reasons
    .map(([reason, some]) => REASONS[reason] + (reasons[1] ? ` (${formatNumber(some)})` : ""))
    .join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A recipe's activities in one line, which opens to list them. */
export function PlanGroup({ group, request }: { group: Group; request: BuildRequest }) {
  const { items } = useGraph();
  const [opened, setOpened] = useState(false);
  const dimensions = dimensionsOf(items.get(group.output_ids[0] as string));
  const ranges = group.partitions && specLabel(group.partitions.join(), dimensions);
  const partitions = ranges
    ? `${count(group.count, "partition")}, ${ranges}`
    : dimensions.length > 0 && group.count > 0 && "All partitions";
  const Chevron = opened ? ChevronDown : ChevronRight;
  return (
    <li>
      <UnstyledButton
        className="line"
        aria-expanded={opened}
        disabled={!group.count}
        onClick={() => setOpened(!opened)}
      >
        <Play size={15} color="var(--accent)" />
        <b className="ellipsis">{group.outputs.join(", ")}</b>
        <span className="ellipsis" title={partitions || undefined}>
          {partitions}
        </span>
        <span className="muted message">
          {why(group)}
          {group.provisional && group.count > 0 && " (provisional)"}
          {group.folded.length > 0 && `\n${foldedIn(group.folded)}`}
        </span>
        {group.count > 0 && <Chevron size={14} className="muted" />}
      </UnstyledButton>
      {opened && group.count > 0 && <Activities group={group} request={request} />}
    </li>
  );
}

function Activities({ group, request }: { group: Group; request: BuildRequest }) {
  const { key, snapshot } = useGraph();
  const recipe = group.recipe_id;
  const { data, error, ...pages } = useInfiniteQuery({
    queryKey: keys.derived(key, "plan activities", request, recipe),
    queryFn: async ({ pageParam: offset }) =>
      (await fetchPlan(key, request, { recipe, offset, limit: PAGE })).activities,
    initialPageParam: 0,
    getNextPageParam: (_, all) => (all.length * PAGE < group.count ? all.length * PAGE : null),
    gcTime: 0,
  });
  const activities = data?.pages.flat() ?? [];
  function reads({ inputs }: Activity): string {
    const each = Object.entries(inputs).map(([name, ids]) => {
      if (!ids?.length) return ids ? `nothing of ${name}` : name;
      const dimensions = dimensionsOf(snapshot.items.find((item) => item.name === name));
      const many = ids.length > 1 ? ` (${formatNumber(ids.length)})` : "";
      return `${name}: ${specLabel(specOf(ids, dimensions), dimensions)}${many}`;
    });
    return each.length ? `Reads ${each.join("\nand ")}` : "Reads nothing";
  }
  return (
    <div className="reads">
      <ul aria-label={`Activities of ${group.recipe}`}>
        {activities.map((each) => (
          <li key={each.position}>
            <span className="message">
              {each.partition ? idLabel(each.partition) : group.recipe}
            </span>
            <span className="message">{reads(each)}</span>
            <span className="muted ellipsis" title={each.explanation}>
              {group.count > 1 && each.explanation}
            </span>
          </li>
        ))}
      </ul>
      <ErrorNotice error={error} />
      {pages.isPending || pages.isFetchingNextPage ? (
        <Loader size="xs" aria-label="Loading" />
      ) : (
        pages.hasNextPage && (
          <Anchor component="button" type="button" inherit onClick={() => pages.fetchNextPage()}>
            Show more ({formatNumber(group.count - activities.length)} left)
          </Anchor>
        )
      )}
    </div>
  );
}
