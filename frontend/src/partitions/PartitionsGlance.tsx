import { Anchor, Group } from "@mantine/core";
import { useMemo } from "react";
import { Link } from "react-router";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { paths } from "../shell/paths";
import { idLabel, NULL, split } from "./ids";
import { PageGrid } from "./PageGrid";
import { ordinalOf, pageOf, shortLabel, textOf, timePosition } from "./periods";
import { useLiveStates } from "./queries";
import { dimensionsOf, interest, type State, StateMark, stateLabel, worse } from "./states";

const MOST_VALUES = 12;

/** For the side panel: the page of the calendar, or the values, that most need a look. */
export function PartitionsGlance({ item }: { item: Item }) {
  const { key } = useGraph();
  const states = useLiveStates(item);
  const time = timePosition(dimensionsOf(item));
  const period = dimensionsOf(item)[time]?.period;
  /** By period, or without one by id: the partition with the most pressing state. */
  const worst = useMemo(() => {
    const found = new Map<string, { id: string; state: State }>();
    for (const [id, state] of states) {
      const part = split(id)[time] ?? id;
      if (worse(found.get(part)?.state, state) === state) found.set(part, { id, state });
    }
    return found;
  }, [states, time]);
  const urgency = (part: string) => interest(worst.get(part)?.state ?? "source");
  const parts = [...worst.keys()].sort();
  if (!parts.length) return null;

  function cell(part: string, text: string) {
    const { id, state } = worst.get(part) ?? {};
    const label = `${idLabel(part)}: ${stateLabel(state)}`;
    return (
      <Link
        key={part}
        to={paths.dataset(key, item.id, "partitions", { select: id })}
        className="partition"
        data-state={state}
        aria-label={label}
        title={label}
        tabIndex={-1}
      >
        <span className="ellipsis">{text}</span>
        {state !== "up_to_date" && state !== "source" && <StateMark state={state} size={9} />}
      </Link>
    );
  }
  const pressing = (period ? parts.filter((part) => part !== NULL).reverse() : parts).sort(
    (a, b) => urgency(a) - urgency(b),
  );
  const ordinal = period ? ordinalOf(period, pressing[0] ?? "") : null;
  const page = period && ordinal !== null ? pageOf(period, ordinal) : null;
  return (
    <section className="glance" aria-label="Partitions">
      <Group justify="space-between" mb={6}>
        <h3 className="caption">{page?.title ?? "Partitions"}</h3>
        <Anchor component={Link} to={paths.dataset(key, item.id, "partitions")} size="xs">
          See {count(states.size, "partition")}
        </Anchor>
      </Group>
      {period && page ? (
        <PageGrid page={page} weekdays={false}>
          {(each) => cell(textOf(period, each), shortLabel(period, each))}
        </PageGrid>
      ) : (
        <div className="page-grid" style={{ gridTemplateColumns: "repeat(3, minmax(0, 1fr))" }}>
          {pressing
            .slice(0, MOST_VALUES)
            .sort()
            .map((id) => cell(id, idLabel(id)))}
        </div>
      )}
    </section>
  );
}
