import { CircleHelp, Columns3, Crosshair, Rows3, TriangleAlert } from "lucide-react";
import { useEffect, useMemo } from "react";
import { type Mark, useMarks } from "../../canvas/marks";
import { arrowId, useCanvas } from "../../canvas/store";
import { carriesValues, farEnd, isUncertain, type Lineage } from "./links";

const SIDES = ["comes_from", "used_by"] as const;

interface Found {
  /** Those that hold the values. */
  columns: Set<string>;
  /** Those that only decide rows further on. */
  deciding: Set<string>;
  unknown: boolean;
}

function markOf({ columns, deciding, unknown }: Found): Mark {
  const names = [...(columns.size ? columns : deciding)].join(", ");
  const perhaps = unknown ? ", and perhaps other columns" : "";
  if (columns.size) {
    const caption = unknown ? `${names}, ?` : names;
    return { tone: "accent", icon: Columns3, caption, label: `Here it is ${names}${perhaps}` };
  }
  if (deciding.size) {
    const label = `Its rows are decided by ${names}${perhaps}`;
    return { tone: "muted", icon: Rows3, caption: names, label };
  }
  if (unknown) return { tone: "warn", icon: CircleHelp, caption: "unknown", label: "Unknown" };
  return { tone: "muted", icon: Rows3, caption: "rows", label: "The column decides its rows" };
}

function marksOf(lineage: Lineage): Record<string, Mark> {
  const datasets = new Map<string, Found>();
  const marks: Record<string, Mark> = {};
  for (const side of SIDES) {
    for (const link of lineage[side]) {
      if (link.how === "broken") {
        const label = `Broken: ${link.message}`;
        marks[link.recipe_id] = { tone: "bad", icon: TriangleAlert, caption: "broken", label };
      }
      const place = farEnd(link, side);
      if (!place) continue;
      const found = datasets.get(place.dataset_id) ?? {
        columns: new Set<string>(),
        deciding: new Set<string>(),
        unknown: false,
      };
      datasets.set(place.dataset_id, found);
      if (isUncertain(link.how)) found.unknown = true;
      else if (carriesValues(link.how)) found.columns.add(place.column ?? "new columns");
      else if (place.column) found.deciding.add(place.column);
    }
  }
  for (const [id, found] of datasets) marks[id] = markOf(found);
  const { dataset_id, column } = lineage;
  const label = `The traced column, ${column}`;
  marks[dataset_id] = { tone: "code", icon: Crosshair, caption: column, label };
  return marks;
}

/** Captions the datasets that the trace reaches, and dims all that it does not. */
export function useTraceOnCanvas(lineage: Lineage | undefined) {
  const marks = useMemo(() => (lineage ? marksOf(lineage) : {}), [lineage]);
  useMarks(marks);
  useEffect(() => {
    if (!lineage) return;
    const ways = SIDES.flatMap((side) => lineage[side]).flatMap(({ recipe_id, input, output }) => [
      recipe_id,
      ...[input, output].flatMap((end) => (end ? arrowId(recipe_id, end.dataset_id) : [])),
    ]);
    useCanvas.setState({ traced: new Set([...Object.keys(marks), ...ways]) });
    return () => useCanvas.setState({ traced: null });
  }, [lineage, marks]);
}
