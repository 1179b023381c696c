import type { Action } from "../actions/actions";
import type { Graph } from "../flow/graph";

/** A viewer gets only what is marked as changing nothing. */
export const offered = (graph: Graph, actions: Action[]) =>
  graph.editable ? actions : actions.filter((action) => action.forViewers);
