import { ArrowRight, Code, Combine, Funnel, type LucideIcon, Sigma } from "lucide-react";

export interface RecipeKind {
  label: string;
  hint: string;
  icon: LucideIcon;
  color: string;
  /** How many it takes, at least and at most. */
  inputs: [number, number];
  /** Ends the suggested name of its output. */
  suffix: string;
}

const visual = "var(--visual)";

/** What the canvas and the menus know of each recipe type. Its form is in editors.ts. */
export const RECIPE_KINDS = {
  filter: {
    label: "Filter",
    hint: "Keep or remove rows",
    icon: Funnel,
    color: visual,
    inputs: [1, 1],
    suffix: "filtered",
  },
  join: {
    label: "Join",
    hint: "Add columns from other datasets",
    icon: Combine,
    color: visual,
    inputs: [2, Infinity],
    suffix: "joined",
  },
  group: {
    label: "Group",
    hint: "Count and total by category",
    icon: Sigma,
    color: visual,
    inputs: [1, 1],
    suffix: "grouped",
  },
  sync: {
    label: "Sync",
    hint: "Keep a copy",
    icon: ArrowRight,
    color: visual,
    inputs: [1, 1],
    suffix: "copy",
  },
  sql: {
    label: "SQL",
    hint: "Write a query",
    icon: Code,
    color: "var(--code)",
    inputs: [0, Infinity],
    suffix: "query",
  },
} satisfies Record<string, RecipeKind>;

export type RecipeType = keyof typeof RECIPE_KINDS;

export const recipeKind = (type: string): RecipeKind => RECIPE_KINDS[type as RecipeType];
