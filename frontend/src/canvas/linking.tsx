/** Dragging an arrow out of a dataset: onto a recipe, or into empty space. */
import { useWindowEvent } from "@mantine/hooks";
import { useConnection } from "@xyflow/react";
import { useState } from "react";
import { whyNotInput } from "../actions/arriving";
import type { Recipe } from "../api/types";
import type { Graph } from "../flow/graph";
import { useGraph } from "../flow/queries";

export interface Pointing {
  clientX: number;
  clientY: number;
}

/** Without a refusal, the dataset becomes an input of the recipe, or else of a new one. */
export interface Landing {
  recipe?: Recipe;
  refusal?: string;
}

/** The node that is painted there, in a Flow too large for elements. */
type PaintedAt = (at: Pointing) => string | undefined;

/** What letting go here would do. Nothing, off the canvas or on the dataset itself. */
export function landingAt(
  graph: Graph,
  item: string,
  at: Pointing,
  paintedAt: PaintedAt,
): Landing | null {
  const element = document.elementFromPoint(at.clientX, at.clientY);
  const id = element?.closest<HTMLElement>(".react-flow__node")?.dataset.id ?? paintedAt(at) ?? "";
  if (id === item || !element?.closest(".react-flow__pane")) return null;
  if (graph.items.has(id)) {
    return { refusal: "A recipe stands between two items. Drag to one, or to empty space." };
  }
  const recipe = graph.recipes.get(id);
  return { recipe, refusal: recipe && whyNotInput(graph, item, recipe) };
}

export function LinkHint({ paintedAt }: { paintedAt: PaintedAt }) {
  const item = useConnection((connection) => connection.fromNode?.id);
  return item ? <Hint {...{ item, paintedAt }} /> : null;
}

function Hint({ item, paintedAt }: { item: string; paintedAt: PaintedAt }) {
  const graph = useGraph();
  const [landing, setLanding] = useState<Landing | null>(null);
  useWindowEvent("pointermove", (event) => setLanding(landingAt(graph, item, event, paintedAt)));
  return (
    <div className="link-hint" role="status" data-refused={!!landing?.refusal || undefined}>
      {landing?.refusal ??
        (landing?.recipe
          ? `Drop to add ${graph.nameOf(item)} to the inputs of ${landing.recipe.name}`
          : "Drop in empty space to pick a recipe, or on a recipe to add an input")}
    </div>
  );
}
