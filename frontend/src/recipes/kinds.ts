import {
  ArrowDownWideNarrow,
  ArrowRight,
  Blend,
  Brush,
  ChartNoAxesCombined,
  Code,
  Combine,
  CopyMinus,
  DatabaseZap,
  FileOutput,
  Funnel,
  Gauge,
  GraduationCap,
  Layers,
  type LucideIcon,
  Sigma,
  Split,
  SquareTerminal,
  TableProperties,
  Target,
  Trophy,
} from "lucide-react";
import type { Item } from "../api/types";

export interface RecipeKind {
  label: string;
  hint: string;
  /** Those of a family stand together in menus. */
  family: "rows" | "combine" | "summarize" | "models" | "other";
  icon: LucideIcon;
  color: string;
  /** How many it takes, at least and at most. */
  inputs: [number, number];
  /** What each input is for, by position. */
  inputLabels?: string[];
  /** The kinds of item that it reads and writes, unless that is datasets only. */
  reads?: Item["kind"][];
  writes?: Item["kind"][];
  /** Whether it takes exactly one of each kind that it reads. */
  oneOfEach?: boolean;
  /** Ends the suggested name of its output. */
  suffix: string;
}

const visual = "var(--visual)";
const code = "var(--code)";
const learning = "var(--learning)";

/** What the canvas and the menus know of each recipe type. Its form is in editors.ts. */
export const RECIPE_KINDS = {
  prepare: {
    label: "Prepare",
    hint: "Clean and compute columns, step by step",
    family: "rows",
    icon: Brush,
    color: visual,
    inputs: [1, 1],
    suffix: "prepared",
  },
  filter: {
    label: "Filter and sample",
    hint: "Keep or remove rows, or take a sample",
    family: "rows",
    icon: Funnel,
    color: visual,
    inputs: [1, 1],
    suffix: "filtered",
  },
  split: {
    label: "Split",
    hint: "Send rows to several datasets",
    family: "rows",
    icon: Split,
    color: visual,
    inputs: [1, 1],
    suffix: "part",
  },
  distinct: {
    label: "Distinct",
    hint: "Remove duplicate rows",
    family: "rows",
    icon: CopyMinus,
    color: visual,
    inputs: [1, 1],
    suffix: "distinct",
  },
  sort: {
    label: "Sort",
    hint: "Put rows in order",
    family: "rows",
    icon: ArrowDownWideNarrow,
    color: visual,
    inputs: [1, 1],
    suffix: "sorted",
  },
  top_n: {
    label: "Top N",
    hint: "Keep the highest or lowest rows",
    family: "rows",
    icon: Trophy,
    color: visual,
    inputs: [1, 1],
    suffix: "top",
  },
  join: {
    label: "Join",
    hint: "Add columns from other datasets",
    family: "combine",
    icon: Combine,
    color: visual,
    inputs: [2, Infinity],
    suffix: "joined",
  },
  fuzzy_join: {
    label: "Fuzzy join",
    hint: "Match on similar text",
    family: "combine",
    icon: Blend,
    color: visual,
    inputs: [2, 2],
    suffix: "matched",
  },
  stack: {
    label: "Stack",
    hint: "Put datasets below each other",
    family: "combine",
    icon: Layers,
    color: visual,
    inputs: [2, Infinity],
    suffix: "stacked",
  },
  group: {
    label: "Group",
    hint: "Count and total by category",
    family: "summarize",
    icon: Sigma,
    color: visual,
    inputs: [1, 1],
    suffix: "grouped",
  },
  window: {
    label: "Window",
    hint: "Rank, compare rows, running totals",
    family: "summarize",
    icon: ChartNoAxesCombined,
    color: visual,
    inputs: [1, 1],
    suffix: "windows",
  },
  pivot: {
    label: "Pivot",
    hint: "Turn values into columns",
    family: "summarize",
    icon: TableProperties,
    color: visual,
    inputs: [1, 1],
    suffix: "pivoted",
  },
  train: {
    label: "Train a model",
    hint: "Learn to predict a column",
    family: "models",
    icon: GraduationCap,
    color: learning,
    inputs: [1, 2],
    inputLabels: ["Learn from", "Test on"],
    writes: ["model"],
    suffix: "model",
  },
  score: {
    label: "Score",
    hint: "Add a model's predictions to rows",
    family: "models",
    icon: Target,
    color: learning,
    inputs: [2, 2],
    reads: ["dataset", "model"],
    oneOfEach: true,
    suffix: "scored",
  },
  evaluate: {
    label: "Evaluate",
    hint: "Measure a model on known answers",
    family: "models",
    icon: Gauge,
    color: learning,
    inputs: [2, 2],
    reads: ["dataset", "model"],
    oneOfEach: true,
    suffix: "metrics",
  },
  sync: {
    label: "Sync",
    hint: "Keep a copy",
    family: "other",
    icon: ArrowRight,
    color: visual,
    inputs: [1, 1],
    suffix: "copy",
  },
  export: {
    label: "Export files",
    hint: "CSV, Excel and more, into a folder",
    family: "other",
    icon: FileOutput,
    color: visual,
    inputs: [1, Infinity],
    writes: ["folder"],
    suffix: "files",
  },
  write_table: {
    label: "Write table",
    hint: "Hand the rows to a database",
    family: "other",
    icon: DatabaseZap,
    color: visual,
    inputs: [1, 1],
    suffix: "written",
  },
  sql: {
    label: "SQL",
    hint: "Write a query",
    family: "other",
    icon: Code,
    color: code,
    inputs: [0, Infinity],
    suffix: "query",
  },
  python: {
    label: "Python",
    hint: "Write code",
    family: "other",
    icon: SquareTerminal,
    color: code,
    inputs: [0, Infinity],
    reads: ["dataset", "folder"],
    writes: ["dataset", "folder"],
    suffix: "computed",
  },
} satisfies Record<string, RecipeKind>;

export type RecipeType = keyof typeof RECIPE_KINDS;

export const recipeKind = (type: string): RecipeKind => RECIPE_KINDS[type as RecipeType];

/** As in "Join recipe". */
export const recipeLabel = (type: string) =>
  `${type === "train" ? "Train" : recipeKind(type).label} recipe`;

export const reads = (type: string, kind: Item["kind"]) =>
  (recipeKind(type).reads ?? ["dataset"]).includes(kind);

export const writes = (type: string, kind: Item["kind"]) =>
  (recipeKind(type).writes ?? ["dataset"]).includes(kind);
