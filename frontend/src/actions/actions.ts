/** What can be done to each thing on the canvas. Menus, the side panel and keys share these. */

import {
  Brain,
  Copy,
  Database,
  Download,
  Eraser,
  FilePlus2,
  FolderOpen,
  FolderPlus,
  Frame,
  HardDrive,
  Layers,
  LayoutGrid,
  Lock,
  type LucideIcon,
  Pencil,
  Play,
  Plus,
  SquarePen,
  Table2,
  TextCursorInput,
  Trash2,
  Upload,
} from "lucide-react";
import { type NavigateFunction, useNavigate } from "react-router";
import { offered } from "../access/offered";
import type { FlowNode, Item, Recipe, Status, Zone } from "../api/types";
import type { Link } from "../canvas/Arrow";
import { useCanvas } from "../canvas/store";
import { useView } from "../canvas/view";
import { FORMATS, startDownload } from "../explore/download";
import { REBUILD } from "../flow/appearance";
import { quickEdit, update } from "../flow/editing";
import { type Graph, inputIds } from "../flow/graph";
import { useGraph, useStatuses } from "../flow/queries";
import { fileUrl, saveUrl, whyNotFillable } from "../folders/files";
import { pick, uploadTo } from "../folders/picking";
import { training } from "../models/training";
import { checking } from "../schema/check/entry";
import { tracingColumn } from "../schema/lineage/entry";
import { propagating } from "../schema/propagation/entry";
import { paths } from "../shell/paths";
import { pickFiles } from "../sources/useUploads";
import { togglingAllVirtual, togglingVirtual } from "../virtual/entry";
import { inserting, newRecipes } from "./adding";
import type { ArrivalQuery } from "./arriving";
import { copying, pasting } from "./clipboard";
import { openDialog } from "./Dialogs";
import { moveToZone, type Place, tidy } from "./edits";
import { duplicate } from "./recipeEdits";
import { collapsing, tracing } from "./viewing";

export interface Action {
  label: string;
  icon?: LucideIcon;
  run?: () => void;
  children?: Action[];
  /** Why it does not apply. */
  disabled?: string | false;
  /** Asks the server why it does not apply, once a menu shows it. */
  obstacle?: { queryKey: unknown[]; queryFn: () => Promise<string | false> };
  /** A second line. */
  hint?: string;
  /** A line stands between actions of different families. */
  family?: string;
  /** Beside it: what it does, or a submenu's present setting. */
  value?: string;
  key?: string;
  checked?: boolean;
  /** It changes nothing, so a viewer is offered it. */
  forViewers?: boolean;
  /** Also a button in the side panel. */
  main?: "primary" | "secondary";
  /** That button's label, where the whole one is too long. */
  short?: string;
}

export function useActions(): Actions {
  const graph = useGraph();
  // A zone's actions say whether it is collapsed.
  useView(graph.key, "collapsed");
  return new Actions(graph, useStatuses() ?? {}, useNavigate());
}

class Actions {
  constructor(
    private readonly graph: Graph,
    private readonly statuses: Record<string, Status>,
    private readonly navigate: NavigateFunction,
  ) {}

  private offered(groups: Action[][]): Action[][] {
    return groups.map((group) => offered(this.graph, group)).filter((group) => group.length);
  }

  forNodes(ids: string[]): Action[][] {
    return this.offered(this.allForNodes(ids));
  }

  forCanvas(place: Place): Action[][] {
    return this.offered(this.allForCanvas(place));
  }

  private allForNodes(ids: string[]): Action[][] {
    const node = ids.length === 1 ? this.graph.node(ids[0] as string) : undefined;
    if (!node) return this.forSelection(ids);
    if (node.kind === "zone") {
      const toggle: Action = {
        ...collapsing(this.graph, [node.id]),
        key: "Enter",
        main: "secondary",
      };
      return [
        [this.buildAll(node), this.check(ids), toggle],
        togglingAllVirtual(this.graph, ids),
        this.housekeeping(node),
      ];
    }
    return node.kind === "recipe" ? this.forRecipe(node) : this.forItem(node);
  }

  private allForCanvas(place: Place): Action[][] {
    const zone = this.graph.zones.get(place.zone ?? "");
    const adding = [
      { label: "New dataset", icon: Plus, children: this.newDataset(place) },
      this.newFolder(place),
    ];
    if (!zone) return [adding, this.wholeFlow(place)];
    const toggle = collapsing(this.graph, [zone.id], " zone");
    return [
      adding,
      [this.buildAll(zone), this.check([zone.id]), toggle, this.tidy(), pasting(this.graph, place)],
      togglingAllVirtual(this.graph, [zone.id]),
      this.housekeeping(zone, " zone"),
    ];
  }

  /** Runs the action that has this key, if there is one that applies. */
  press(key: string, ids: string[]): boolean {
    const found = ids.length
      ? this.forNodes(ids)
          .flat()
          .flatMap((each) => each.children ?? each)
          .find((each) => each.key === key)
      : undefined;
    if (found && !found.disabled) found.run?.();
    return found !== undefined;
  }

  wholeFlow(place?: Place): Action[] {
    const run = () => openDialog({ kind: "zone", ids: [], place });
    return offered(this.graph, [
      this.buildAll(),
      this.check([]),
      { label: "Create zone…", icon: Frame, run },
      collapsing(this.graph, [...this.graph.zones.keys()], " all zones"),
      this.tidy(),
      pasting(this.graph, place),
    ]);
  }

  newDataset(place?: Place): Action[] {
    if (!this.graph.editable) return [];
    return [
      {
        label: "Upload files…",
        icon: Upload,
        hint: "CSV, Excel, JSON or Parquet",
        run: () => this.chooseFiles(place),
      },
      {
        label: "Files on the server…",
        icon: HardDrive,
        hint: "A file, folder or glob that may change",
        run: () => openDialog({ kind: "server-files", place }),
      },
      {
        label: "From a database…",
        icon: Database,
        hint: "A table, or a query",
        run: () => openDialog({ kind: "database", place }),
      },
    ];
  }

  newFolder(place?: Place): Action {
    const run = () => openDialog({ kind: "new-folder", place });
    return { label: "New folder…", icon: FolderPlus, run };
  }

  newRecipe(ids: string[], arrival?: ArrivalQuery): Action[] {
    return offered(this.graph, newRecipes(this.graph, this.navigate, ids, arrival));
  }

  insertRecipe(links: Link[]): Action {
    return inserting(this.graph, this.navigate, links);
  }

  async chooseFiles(place?: Place) {
    const files = await pickFiles();
    if (files.length) openDialog({ kind: "upload", files, place });
  }

  exports(item: Item, partitions?: string): Action {
    if (item.kind === "folder") {
      return {
        label: "Export as a zip",
        short: "Download",
        main: "secondary",
        forViewers: true,
        icon: Download,
        disabled: !this.statuses[item.id]?.version && "It has no files yet",
        run: () => saveUrl(fileUrl(this.graph.key, item, "zip", { partitions })),
      };
    }
    return {
      label: "Export",
      forViewers: true,
      icon: Download,
      disabled: this.whyNoData(item),
      children: FORMATS.map(([format, label]) => ({
        label,
        run: () => startDownload(this.graph.key, item, format, partitions),
      })),
    };
  }

  private whyNoData(item: Item): string | false {
    if (item.kind !== "dataset") return "Only for datasets";
    const status = this.statuses[item.id];
    if (item.source) return status?.state === "broken" && "It cannot be read";
    return !item.virtual && !status?.version && "It is not built";
  }

  private forItem(item: Item): Action[][] {
    const { graph } = this;
    const isFolder = item.kind === "folder";
    const isModel = item.kind === "model";
    const byHand = isFolder && !graph.parents.has(item.id);
    const upload: Action = {
      label: "Upload files…",
      short: "Upload…",
      icon: Upload,
      main: "primary",
      disabled: whyNotFillable(graph, item),
      run: () => uploadTo(item, pick("files")),
    };
    const alone = !graph.parents.has(item.id) && !graph.readersOf(item.id).length;
    const replace: Action = {
      label: "Add or replace files…",
      icon: FilePlus2,
      run: async () => {
        const files = await pickFiles();
        if (files.length) openDialog({ kind: "files", item, files });
      },
    };
    const partitions: Action = {
      label: "Partitions",
      forViewers: true,
      icon: Layers,
      run: () => this.navigate(paths.dataset(graph.key, item.id, "partitions")),
    };
    const clear: Action = {
      label: isModel ? "Clear…" : "Clear data…",
      icon: Eraser,
      disabled: item.virtual
        ? "It is virtual, so nothing is stored"
        : item.rebuild === "protected"
          ? "It is write-protected"
          : !this.statuses[item.id]?.version && `It is not ${isModel ? "trained" : "built"}`,
      run: () => openDialog({ kind: "clear", item }),
    };
    return [
      [
        {
          label: isModel ? "Open" : "Explore",
          forViewers: true,
          icon: { dataset: Table2, folder: FolderOpen, model: Brain }[item.kind],
          key: "Enter",
          main: "secondary",
          run: () => this.navigate(paths[item.kind](graph.key, item.id)),
        },
        ...(byHand ? [upload] : []),
        ...(item.partitioning ? [partitions] : []),
        {
          ...this.build([item.id]),
          ...(isModel && graph.parents.has(item.id) && training(item, this.statuses[item.id])),
          main: item.source || byHand ? undefined : "primary",
          disabled: alone && "No recipe builds or reads it",
        },
        propagating(graph, this.navigate, item),
      ],
      [
        {
          label: "Add recipe",
          icon: Plus,
          main: item.source ? "primary" : isModel ? "secondary" : undefined,
          children: this.newRecipe([item.id]),
        },
        this.check([item.id]),
        this.rebuild(item),
        ...(item.kind === "dataset" ? [togglingVirtual(graph, item)] : []),
        this.zones([item.id], item.zone),
        this.exports(item),
        tracingColumn(graph.key, this.navigate, item),
        tracing(graph, [item.id]),
      ],
      this.housekeeping(
        item,
        "",
        item.source?.type === "upload" ? [replace] : item.source ? [] : [clear],
      ),
    ];
  }

  private forRecipe(recipe: Recipe): Action[][] {
    const { graph } = this;
    // For the keyboard. With many inputs, these would fill the menu, and their arrows offer the same.
    const inputs = inputIds(recipe);
    const insertions = (inputs.length > 4 ? [] : inputs).map((item) => ({
      ...this.insertRecipe([{ recipe: recipe.id, item }]),
      label: `Insert recipe after ${graph.nameOf(item)}`,
    }));
    const copy = {
      label: "Duplicate",
      icon: Copy,
      run: () => quickEdit(graph, duplicate(graph, recipe)),
    };
    return [
      [
        {
          label: "Open",
          forViewers: true,
          icon: SquarePen,
          key: "Enter",
          main: "secondary",
          run: () => this.navigate(paths.recipe(graph.key, recipe.id)),
        },
        { ...this.build([recipe.id]), label: "Run…" },
        propagating(graph, this.navigate, recipe),
      ],
      [...insertions, this.check([recipe.id]), tracing(graph, [recipe.id])],
      this.housekeeping(recipe, "", [copy]),
    ];
  }

  private forSelection(ids: string[]): Action[][] {
    const zones = this.graph.zonesOf(ids);
    const built = ids.filter((id) => this.graph.recipes.has(id) || this.graph.parents.has(id));
    return [
      [this.build(built.length ? built : ids), this.check(ids)],
      [
        { label: "Add recipe", icon: Plus, main: "secondary", children: this.newRecipe(ids) },
        { label: "Create zone…", icon: Frame, run: () => openDialog({ kind: "zone", ids }) },
        this.zones(ids),
        ...togglingAllVirtual(this.graph, ids),
        collapsing(this.graph, zones, zones.length > 1 ? " zones" : " zone"),
        tracing(this.graph, ids),
      ],
      [copying(this.graph, ids), this.remove(ids)],
    ];
  }

  private build(targets: string[]): Action {
    const run = () => openDialog({ kind: "build", request: { targets } });
    return { label: "Build…", icon: Play, key: "B", main: "primary", run };
  }

  buildAll(zone?: Zone): Action {
    const { graph } = this;
    const any = graph.snapshot.recipes.some((recipe) => !zone || graph.zoneOf(recipe) === zone.id);
    return {
      ...this.build([]),
      label: zone ? "Build zone…" : "Build all…",
      key: undefined,
      disabled: !any && "There are no recipes yet",
      run: () => openDialog({ kind: "build", request: { all: true, zone: zone?.id } }),
    };
  }

  private check(ids: string[]): Action {
    return checking(this.graph, this.navigate, ids);
  }

  private tidy(): Action {
    const { graph } = this;
    const disabled = !graph.shapes.length && "The Flow is empty";
    return {
      label: "Tidy layout",
      icon: LayoutGrid,
      disabled,
      run: () => quickEdit(graph, tidy(graph)).then(() => useCanvas.setState({ tidied: true })),
    };
  }

  private rebuild(item: Item): Action {
    return {
      label: "Rebuild behaviour",
      icon: Lock,
      value: REBUILD[item.rebuild].label,
      disabled: item.virtual
        ? "It is virtual, so never built"
        : item.kind !== "folder" && !this.graph.parents.has(item.id) && "No recipe builds it",
      children: Object.entries(REBUILD).map(([rebuild, { label, hint }]) => ({
        label,
        hint,
        checked: rebuild === item.rebuild,
        disabled:
          rebuild === "protected" &&
          item.kind === "model" &&
          "A model can always be retrained. Explicit holds it back",
        run: () =>
          quickEdit(this.graph, {
            summary: `Make ${item.name} ${label.toLowerCase()}`,
            operations: [update(item.id, { rebuild })],
          }),
      })),
    };
  }

  private zones(ids: string[], current?: string | null): Action {
    const { graph } = this;
    const to = (zone: string | null): Action => ({
      label: zone ? graph.nameOf(zone) : "No zone",
      checked: zone === current,
      run: () => zone !== current && quickEdit(graph, moveToZone(graph, ids, zone)),
    });
    const create = { label: "New zone…", icon: Plus, run: () => openDialog({ kind: "zone", ids }) };
    return {
      label: "Move to zone",
      icon: Frame,
      children: [...[...graph.zones.keys(), null].map(to), create],
    };
  }

  private remove(ids: string[], noun = ""): Action {
    return {
      label: `Delete${noun}…`,
      icon: Trash2,
      key: "Del",
      run: () => openDialog({ kind: "delete", ids }),
    };
  }

  private housekeeping(node: FlowNode, noun = "", more: Action[] = []): Action[] {
    return [
      {
        label: `Rename${noun}…`,
        icon: TextCursorInput,
        key: "F2",
        run: () => openDialog({ kind: "rename", node }),
      },
      {
        label: `Describe${noun}…`,
        icon: Pencil,
        run: () => openDialog({ kind: "describe", node }),
      },
      copying(this.graph, [node.id], noun),
      ...more,
      this.remove([node.id], noun),
    ];
  }
}
