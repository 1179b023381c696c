/** A column's links, arranged for the panel and in words. */
import type { Schemas } from "../../api/types";

export type Lineage = Schemas["Lineage"];
export type Link = Schemas["LineageLink"];
export type Place = Schemas["LineagePlace"];
export type Side = "comes_from" | "used_by";
type How = Link["how"];

export const carriesValues = (how: How) => ["copied", "computed", "generated"].includes(how);
export const isUncertain = (how: How) => how === "unknown" || how === "broken";

/** The end of a link that lies further from the traced column. */
export const farEnd = (link: Link, side: Side) => (side === "used_by" ? link.output : link.input);

const ROLES: Partial<Record<How, [does: string, done: string]>> = {
  filter: ["Filters the rows", "Filtered by"],
  join: ["Joins the rows", "Joined on"],
  group: ["Groups the rows", "Grouped by"],
  unnest: ["Splits the rows", "Split by"],
  order: ["Orders the rows", "Ordered by"],
  partition: ["Partitions the rows", "Partitioned by"],
};

/** What the far end has to do with the near one. */
function phrase({ how, input, output }: Link, side: Side): string {
  const down = side === "used_by";
  const role = ROLES[how];
  if (role) return down ? `${role[1]} ${input?.column}` : role[0];
  switch (how) {
    case "copied":
      return down ? `Copied from ${input?.column}` : `Copied to ${output.column}`;
    case "computed":
      return down ? `Computed from ${input?.column}` : `Used to compute ${output.column}`;
    case "generated":
      return `The recipe makes ${output.column} itself`;
    case "rows":
      return `Follow from the rows of ${input?.dataset}`;
    case "broken":
      return "The recipe is broken";
    default:
      return down ? "It may depend on the column" : "Any of its columns may be used";
  }
}

export interface Line {
  /** Null where the line is not about one column. */
  column: string | null;
  title: string;
  uncertain: boolean;
  phrases: Set<string>;
  messages: Set<string>;
}

/** What one recipe has to do with one dataset. */
export interface Entry {
  id: string;
  /** Null for a column that the recipe makes from no other. */
  place: Place | null;
  recipe: { id: string; name: string };
  lines: Map<string, Line>;
}

function titleOf(how: How, place: Place | null): string {
  if (isUncertain(how)) return "Unknown";
  if (!place) return "No column";
  return place.column ?? (carriesValues(how) ? "New columns" : "Rows");
}

export function entriesOf(lineage: Lineage, side: Side): Entry[] {
  const entries = new Map<string, Entry>();
  for (const link of lineage[side]) {
    const place = farEnd(link, side);
    const id = `${link.recipe_id} ${place?.dataset_id}`;
    const recipe = { id: link.recipe_id, name: link.recipe };
    const entry = entries.get(id) ?? { id, place, recipe, lines: new Map<string, Line>() };
    entries.set(id, entry);
    const [column, title] = [place?.column ?? null, titleOf(link.how, place)];
    const key = JSON.stringify([column, title]);
    const line = entry.lines.get(key) ?? {
      column,
      title,
      uncertain: isUncertain(link.how),
      phrases: new Set<string>(),
      messages: new Set<string>(),
    };
    entry.lines.set(key, line);
    if (link.how !== "unknown" || !link.message) line.phrases.add(phrase(link, side));
    if (link.message) line.messages.add(link.message);
  }
  return [...entries.values()];
}
