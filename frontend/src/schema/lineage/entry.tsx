/** The ways into column lineage. */
import { ActionIcon, Tooltip } from "@mantine/core";
import { GitFork } from "lucide-react";
import { Link, type NavigateFunction } from "react-router";
import type { Action } from "../../actions/actions";
import type { Item } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { paths } from "../../shell/paths";

export const TraceIcon = GitFork;

export const tracePath = (key: string, dataset: string, column?: string) =>
  paths.tool(key, "lineage", { dataset, column, select: dataset });

function whyNot({ kind, schema }: Item, column?: string): string | false {
  if (kind !== "dataset") return "Only for datasets";
  if (!schema) return "It has no schema yet";
  return !!column && !schema.some(({ name }) => name === column) && "It is no longer in the schema";
}

/** Without a column, the panel asks for one. */
export function tracingColumn(
  key: string,
  navigate: NavigateFunction,
  item: Item,
  column?: string,
): Action {
  return {
    label: column ? "Trace column" : "Trace column…",
    icon: TraceIcon,
    forViewers: true,
    disabled: whyNot(item, column),
    run: () => navigate(tracePath(key, item.id, column)),
  };
}

export function TraceButton({ item, column }: { item: Item; column: string }) {
  const { key } = useGraph();
  if (whyNot(item, column)) return null;
  return (
    <Tooltip label="Trace column">
      <ActionIcon
        component={Link}
        to={tracePath(key, item.id, column)}
        variant="subtle"
        color="gray"
        aria-label={`Trace column ${column}`}
      >
        <TraceIcon size={15} />
      </ActionIcon>
    </Tooltip>
  );
}
