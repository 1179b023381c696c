import type { FlowNode, Item, Recipe, Schemas, Zone } from "../api/types";

export type Direction = "upstream" | "downstream";

/** A snapshot of the Flow, with the look-ups that the pages need. */
export class Graph {
  readonly key: string;
  readonly revision: number;
  readonly settings: Schemas["ProjectSettings"];
  readonly items: Map<string, Item>;
  readonly recipes: Map<string, Recipe>;
  readonly zones: Map<string, Zone>;
  readonly scenarios: Map<string, Schemas["Scenario"]>;
  readonly parents = new Map<string, Recipe>();
  private readonly readers = new Map<string, Recipe[]>();

  constructor(readonly snapshot: Schemas["FlowSnapshot"]) {
    this.key = snapshot.key;
    this.revision = snapshot.revision;
    this.settings = snapshot.settings;
    this.items = byId(snapshot.items);
    this.recipes = byId(snapshot.recipes);
    this.zones = byId(snapshot.zones);
    this.scenarios = byId(snapshot.scenarios);
    for (const recipe of snapshot.recipes) {
      for (const output of recipe.outputs) this.parents.set(output, recipe);
      for (const item of inputIds(recipe)) {
        const readers = this.readersOf(item);
        readers.push(recipe);
        this.readers.set(item, readers);
      }
    }
  }

  /** Whether the user may edit and build. */
  get editable(): boolean {
    return this.snapshot.role !== "viewer";
  }

  /** What is drawn as a shape on the canvas. */
  get shapes(): (Item | Recipe)[] {
    return [...this.snapshot.items, ...this.snapshot.recipes];
  }

  get datasets(): Item[] {
    return this.ofKinds(["dataset"]);
  }

  /** By name. */
  ofKinds(kinds: Item["kind"][] = ["dataset"]): Item[] {
    const items = this.snapshot.items.filter((item) => kinds.includes(item.kind));
    return items.sort((a, b) => a.name.localeCompare(b.name));
  }

  node(id: string): FlowNode | undefined {
    return this.items.get(id) ?? this.recipes.get(id) ?? this.zones.get(id);
  }

  nameOf(id: string): string {
    const node = this.node(id);
    return node ? labelOf(node) : (this.scenarios.get(id)?.name ?? "a deleted node");
  }

  readersOf(item: string): Recipe[] {
    return this.readers.get(item) ?? [];
  }

  /** A recipe lies in the zone of its outputs. */
  zoneOf(node: Item | Recipe): string | null {
    const item = node.kind === "recipe" ? this.items.get(node.outputs[0] ?? "") : node;
    return item?.zone ?? null;
  }

  /** The zones in which these items and recipes lie. */
  zonesOf(ids: string[]): string[] {
    const nodes = ids.flatMap((id) => this.items.get(id) ?? this.recipes.get(id) ?? []);
    return [...new Set(nodes.flatMap((node) => this.zoneOf(node) ?? []))];
  }

  /** The items, with the other outputs of their recipes, which share their zone. */
  withSiblings(ids: string[]): string[] {
    const all = ids.flatMap((id) => (this.recipes.get(id) ?? this.parents.get(id))?.outputs ?? id);
    return [...new Set(all)].filter((id) => this.items.has(id));
  }

  /** The items that depend on any of these. */
  downstream(items: string[]): string[] {
    const reached = new Set(items);
    for (const id of reached) {
      for (const output of this.readersOf(id).flatMap((each) => each.outputs)) reached.add(output);
    }
    return [...reached].slice(new Set(items).size);
  }

  /** The other items and recipes that arrows lead to from these nodes, or come from. */
  beyond(ids: string[], direction: Direction): string[] {
    const reached = new Set(ids);
    for (const id of reached) {
      const recipe = this.recipes.get(id);
      const next =
        direction === "upstream"
          ? [...(recipe ? inputIds(recipe) : []), this.parents.get(id)?.id]
          : (recipe?.outputs ?? this.readersOf(id).map((each) => each.id));
      for (const each of next) if (each) reached.add(each);
    }
    return [...reached].slice(new Set(ids).size);
  }

  freeName(wanted: string, taken = this.shapes.map((node) => node.name)): string {
    const folded = new Set(taken.map((name) => name.toLowerCase()));
    const stem = wanted.slice(0, 94);
    let name = stem;
    for (let n = 2; folded.has(name.toLowerCase()); n++) name = `${stem}_${n}`;
    return name;
  }
}

function byId<T extends { id: string }>(nodes: T[]): Map<string, T> {
  return new Map(nodes.map((node) => [node.id, node]));
}

export const inputIds = (recipe: Recipe) => [...new Set(recipe.inputs.map((each) => each.item))];

export const labelOf = (node: FlowNode) => (node.kind === "zone" && node.title) || node.name;

export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
