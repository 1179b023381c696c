/** The ways into the propagation tool. */
import { Button, Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Waypoints } from "lucide-react";
import { type NavigateFunction, useNavigate } from "react-router";
import type { Action } from "../../actions/actions";
import type { Item, Recipe } from "../../api/types";
import type { Graph } from "../../flow/graph";
import { latestGraph, useGraph } from "../../flow/queries";
import { count } from "../../shell/format";
import { paths } from "../../shell/paths";
import { rememberedTool } from "../toolAddress";

function whyNot(graph: Graph, node: Item | Recipe): string | false {
  if (node.kind === "recipe") return false;
  if (node.kind !== "dataset") return "Only for datasets";
  return !node.source && !graph.readersOf(node.id).length && "No recipe reads it";
}

export function propagating(graph: Graph, navigate: NavigateFunction, node: Item | Recipe): Action {
  return {
    label: "Propagate schema across Flow from here",
    short: "Propagate schema from here",
    icon: Waypoints,
    main: "secondary",
    disabled: whyNot(graph, node),
    run: () => navigate(paths.tool(graph.key, "propagate", { from: node.id })),
  };
}

/** The address of the propagation that this tab left open on the Flow. */
export function leftOpen(key: string, select?: string): string | undefined {
  const { tool, ...query } = Object.fromEntries(rememberedTool(key));
  return tool === "propagate" ? paths.tool(key, tool, { ...query, select }) : undefined;
}

export const OFFER = "propagation-offer";

/**
 * Gives what to call once the columns of a dataset, or of a recipe's outputs, have changed. That
 * makes the offer if there are recipes downstream, and tells whether it did.
 */
export function usePropagationOffer() {
  const { key } = useGraph();
  const navigate = useNavigate();
  return (from: string, title = "Saved"): boolean => {
    const graph = latestGraph(key);
    const readers = graph.beyond([from], "downstream").filter((id) => graph.recipes.has(id));
    if (!readers.length) return false;
    const offer = {
      id: OFFER,
      title,
      autoClose: 20_000,
      message: (
        <Stack gap={8} align="start">
          The change of columns may concern {count(readers.length, "recipe")} downstream.
          <Button size="xs" onClick={() => navigate(paths.tool(key, "propagate", { from }))}>
            Propagate schema
          </Button>
        </Stack>
      ),
    };
    // One that is still shown would keep its place.
    notifications.update(offer);
    notifications.show(offer);
    return true;
  };
}
