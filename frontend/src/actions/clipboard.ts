/** Copied nodes wait in the browser's storage, so that any tab and project can paste them. */

import { ClipboardCopy, ClipboardPaste } from "lucide-react";
import { parseExactly } from "../api/exact";
import type { Item, Point, Recipe, Zone } from "../api/types";
import { type Positions, STEP, spotAfter } from "../canvas/geometry";
import { placing, positionsOf } from "../canvas/layout";
import { goTo, select } from "../canvas/store";
import { lookedUp, repointedChecks } from "../checks/lookups";
import { type Edit, sendEdit } from "../flow/editing";
import { type Graph, inputIds, labelOf, newId } from "../flow/graph";
import { count } from "../shell/format";
import { notify, notifyError } from "../shell/notify";
import type { Action } from "./actions";
import { copiedSettings } from "./copiedSettings";
import { add, type Place } from "./edits";

const STORAGE_KEY = "flowstudio-copied";

interface Copied {
  project: string;
  zones: Zone[];
  items: Item[];
  recipes: Recipe[];
  /** By id, the names of the datasets that they read and that were not copied. */
  outside: Record<string, string>;
}

/** A recipe and its outputs go together, and a zone takes all that lies in it. */
async function copy(graph: Graph, ids: string[]) {
  const positions = await positionsOf(graph);
  const placed = <T extends { id: string }>(nodes: T[], wanted: (node: T) => boolean) =>
    nodes.filter(wanted).map((node) => ({ ...node, position: positions.get(node.id) ?? null }));
  const inZones = graph.snapshot.items.filter((item) => ids.includes(item.zone ?? ""));
  const items = new Set(graph.withSiblings([...ids, ...inZones.map((item) => item.id)]));
  const recipes = placed(graph.snapshot.recipes, (each) => items.has(each.outputs[0] ?? ""));
  const others = graph.snapshot.items.filter((item) => items.has(item.id)).flatMap(lookedUp);
  const outside = [...recipes.flatMap(inputIds), ...others].filter((id) => !items.has(id));
  const copied: Copied = {
    project: graph.key,
    zones: placed(graph.snapshot.zones, (zone) => ids.includes(zone.id)),
    items: placed(graph.snapshot.items, (item) => items.has(item.id)),
    recipes,
    outside: Object.fromEntries(outside.map((id) => [id, graph.nameOf(id)])),
  };
  localStorage.setItem(STORAGE_KEY, JSON.stringify(copied));
  notify(`Copied ${described(copied)}`);
}

function stored(): string | null {
  try {
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

function described({ zones: [zone], items, recipes }: Omit<Copied, "project" | "outside">) {
  if (zone) return `the zone ${labelOf(zone)}`;
  const [only] = items;
  if (only && items.length === 1) return `${only.name}${recipes.length ? " and its recipe" : ""}`;
  return count(items.length + recipes.length, "node");
}

/** What the copies read in place of each input that was left behind: itself, or its namesake. */
function inputsHere(graph: Graph, { project, outside }: Copied): [string, string][] {
  return Object.entries(outside).map(([id, name]) => {
    const found =
      (project === graph.key ? graph.items.get(id) : undefined) ??
      graph.snapshot.items.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (found) return [id, found.id];
    throw new Error(
      `The copy reads ${name}, which this Flow lacks. Copy that too, or add a dataset of that name.`,
    );
  });
}

/** How far the copies move as a block: to the pointer, then down until they cover nothing. */
function offset(positions: Positions, points: Point[], wanted: Point): Point {
  const x = wanted.x - Math.min(...points.map((point) => point.x));
  let y = wanted.y - Math.min(...points.map((point) => point.y));
  const others = [...positions.values()];
  const covers = (point: Point) =>
    others.some(
      (other) =>
        Math.abs(other.x - point.x - x) < STEP.x * 0.9 &&
        Math.abs(other.y - point.y - y) < STEP.y * 0.85,
    );
  while (points.some(covers)) y += STEP.y / 2;
  return { x, y };
}

async function pasted(graph: Graph, copied: Copied, place?: Place): Promise<[Edit, string[]]> {
  const upload = copied.items.find((item) => item.source?.type === "upload");
  if (upload && copied.project !== graph.key) {
    throw new Error(
      `The uploaded files of ${upload.name} stay in their project. Upload them here as ` +
        `${upload.name}, then copy the other nodes without it.`,
    );
  }
  const nodes = [...copied.zones, ...copied.items, ...copied.recipes];
  const ids = new Map([
    ...inputsHere(graph, copied),
    ...nodes.map(({ id }): [string, string] => [id, newId()]),
  ]);
  const idOf = (id: string) => ids.get(id) as string;
  const positions = await positionsOf(graph);
  const below = spotAfter(positions, []);
  const by = offset(
    positions,
    nodes.flatMap((node) => node.position ?? []),
    place?.position ?? { x: below.x, y: below.y + STEP.y / 2 },
  );
  const fresh = ({ id, name, position }: Item | Recipe | Zone, taken: string[]) => {
    const free = graph.freeName(name, taken) === name;
    taken.push(free ? name : graph.freeName(`${name}_copy`, taken));
    return {
      id: idOf(id),
      name: taken.at(-1) as string,
      position: position && { x: position.x + by.x, y: position.y + by.y },
    };
  };
  const zoneNames = graph.snapshot.zones.map((zone) => zone.name);
  const names = graph.shapes.map((node) => node.name);
  const zones = copied.zones.map((zone) => {
    const twin = zone.title && graph.snapshot.zones.some(({ title }) => title === zone.title);
    return {
      ...zone,
      ...fresh(zone, zoneNames),
      title: twin ? `${zone.title} (copy)` : zone.title,
    };
  });
  const items = copied.items.map((item) => ({
    ...item,
    ...fresh(item, names),
    checks: repointedChecks(item, idOf),
    zone: ids.get(item.zone ?? "") ?? place?.zone ?? null,
  }));
  const nameOf = new Map([...copied.items, ...items].map(({ id, name }) => [id, name]));
  const named = (ids: string[]) => ids.map((id) => nameOf.get(id) as string);
  const recipes = copied.recipes.map((recipe) => ({
    ...recipe,
    ...fresh(recipe, names),
    inputs: recipe.inputs.map(({ item, alias }) => ({ item: idOf(item), alias })),
    outputs: recipe.outputs.map(idOf),
    settings: copiedSettings(recipe, named(recipe.outputs), named(recipe.outputs.map(idOf))),
    dependencies: Object.fromEntries(
      Object.entries(recipe.dependencies).map(([item, given]) => [idOf(item), given]),
    ),
  }));
  const edit = {
    summary: `Paste ${described({ zones, items, recipes })}`,
    operations: [...placing(graph, positions), ...[...zones, ...items, ...recipes].map(add)],
  };
  return [edit, (zones.length ? zones : [...items, ...recipes]).map((node) => node.id)];
}

async function paste(graph: Graph, place?: Place) {
  const [edit, ids] = await pasted(graph, parseExactly(stored() ?? ""), place);
  await sendEdit(graph.key, edit, graph.revision);
  if (place) select(() => ids);
  else goTo(ids);
}

const failing = (what: string) => (error: Error) =>
  notifyError(new Error(`Nothing was ${what}. ${error.message}`));

export function copying(graph: Graph, ids: string[], noun = ""): Action {
  const run = () => copy(graph, ids).catch(failing("copied"));
  return { label: `Copy${noun}`, icon: ClipboardCopy, key: "Ctrl+C", forViewers: true, run };
}

export function pasting(graph: Graph, place?: Place): Action {
  return {
    label: "Paste",
    icon: ClipboardPaste,
    key: "Ctrl+V",
    disabled: stored() === null && "Nothing is copied",
    run: () => paste(graph, place).catch(failing("pasted")),
  };
}
