import { ShieldCheck } from "lucide-react";
import type { NavigateFunction } from "react-router";
import type { Action } from "../../actions/actions";
import type { Graph } from "../../flow/graph";
import { paths } from "../../shell/paths";

/** Without ids, it is for the whole Flow. */
export function checking(graph: Graph, navigate: NavigateFunction, ids: string[]): Action {
  return {
    label: "Check consistency",
    short: "Check",
    icon: ShieldCheck,
    // A node's side panel has more pressing buttons, and this one in its menu.
    main: ids.length === 1 ? undefined : "secondary",
    disabled: !graph.shapes.length && "The Flow is empty",
    run: () => navigate(paths.tool(graph.key, "check", { of: ids.join(",") })),
  };
}
