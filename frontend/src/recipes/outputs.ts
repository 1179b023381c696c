/** A draft's outputs: datasets that the recipe builds already, and ones that it will. */
import type { Input, Item } from "../api/types";
import type { Graph } from "../flow/graph";
import type { Role } from "./form";
import { recipeKind } from "./kinds";

/** The id of one that is saved, or a name. Until one is typed, it has the suggested name. */
export type OutputDraft = string | { name?: string; kind?: Item["kind"] };

export interface Output {
  name: string;
  kind: Item["kind"];
  /** Which of the rows it gets, where the recipe has several kinds. */
  label?: string;
  /** The dataset, unless it is yet to be made. */
  item?: Item;
  saved: boolean;
  error?: string;
}

/** A dataset whose recipe was deleted can get a new one, and so keep its readers. */
export function adoptableIn(graph: Graph, type: string, recipe?: string): Item[] {
  const free = (item: Item) => [undefined, recipe].includes(graph.parents.get(item.id)?.id);
  return graph.ofKinds(recipeKind(type).writes).filter((each) => !each.source && free(each));
}

export function resolved(
  graph: Graph,
  type: string,
  recipe: string | undefined,
  drafts: OutputDraft[],
  roles: Role[],
  [first]: Input[],
): Output[] {
  const adoptable = adoptableIn(graph, type, recipe);
  // An output that was taken out of the draft comes back under its own name, not as a twin.
  const left = graph.recipes.get(recipe ?? "")?.outputs.filter((id) => !drafts.includes(id));
  const taken = [...graph.snapshot.items, ...graph.snapshot.recipes]
    .filter((each) => !left?.includes(each.id))
    .map((each) => each.name);
  taken.push(
    ...drafts.flatMap((each) => (typeof each === "string" ? [] : (each.name?.trim() ?? []))),
  );
  const seen = new Set<string>();
  return roles.map(({ label, suffix }, index) => {
    const draft = drafts[index] ?? {};
    const own = typeof draft === "string" ? graph.items.get(draft) : undefined;
    const stem = first ? `${graph.nameOf(first.item).slice(0, 60)}_${suffix}` : "result";
    const name =
      own?.name ??
      (typeof draft === "string" ? undefined : draft.name) ??
      graph.freeName(stem, taken);
    const key = name.trim().toLowerCase();
    const item = own ?? adoptable.find((each) => each.name.toLowerCase() === key);
    const clashes =
      seen.has(key) ||
      (!own && !!item && drafts.includes(item.id)) ||
      (!item && graph.freeName(name.trim()) !== name.trim());
    seen.add(key);
    taken.push(name.trim());
    const error = !key ? "Enter a name." : clashes ? "This name is taken." : undefined;
    const chosen = typeof draft === "string" ? undefined : draft.kind;
    const kind = item?.kind ?? chosen ?? recipeKind(type).writes?.[0] ?? "dataset";
    return { name, kind, label, item, saved: !!own && !!recipe, error };
  });
}
