import { useMemo } from "react";
import { useNavigate } from "react-router";
import type { Action } from "../actions/actions";
import { openDialog } from "../actions/Dialogs";
import type { Item } from "../api/types";
import { FORMATS, startDownload } from "../explore/download";
import { useGraph } from "../flow/queries";
import { fileUrl, saveUrl } from "../folders/files";
import { paths } from "../shell/paths";
import { ANY } from "./ids";
import { fitsInUrl, specOf } from "./specs";
import { dimensionsOf, type Partition } from "./states";

/** What can be done to selected partitions. An action that does not apply has no `run`. */
export function useSelectionActions(
  item: Item,
  selected: Set<string>,
  partitions: Map<string, Partition>,
) {
  const graph = useGraph();
  const navigate = useNavigate();
  const dimensions = dimensionsOf(item);
  const { existing, spec } = useMemo(() => {
    const all = [...partitions.values()].filter((each) => each.exists);
    const existing = all.map((each) => each.id).filter((id) => selected.has(id));
    const spec = specOf(existing, dimensions);
    return { existing, spec: existing.length === all.length && !fitsInUrl(spec) ? ANY : spec };
  }, [selected, partitions, dimensions]);

  const nothing = !selected.size && "Select partitions first";
  const noData = nothing || (!existing.length && "None of these has data");
  const unreadable = noData || (!fitsInUrl(spec) && "Select fewer partitions, or all of them");
  const locked = item.virtual
    ? "It is virtual, so nothing is stored"
    : item.rebuild === "protected" && "It is write-protected";
  const action = (label: string, disabled: string | false, run: () => void): Action => ({
    label,
    disabled,
    run: disabled ? undefined : run,
  });
  const build = (mode: "upstream" | "downstream", partitions: string) =>
    openDialog({ kind: "build", request: { targets: [item.id], mode, partitions } });
  function named(): string {
    const all =
      selected.size === partitions.size && [...selected].every((id) => partitions.has(id));
    return all ? ANY : specOf(selected, dimensions);
  }
  return {
    build: graph.parents.has(item.id)
      ? action("Build…", nothing, () => build("upstream", named()))
      : action(
          "Build downstream…",
          noData || (!graph.readersOf(item.id).length && "No recipe reads it"),
          () => build("downstream", spec),
        ),
    explore:
      item.kind === "model"
        ? action("Open", noData || (existing.length > 1 && "Select one partition"), () =>
            navigate(paths.model(graph.key, item.id, "", { partition: existing[0] })),
          )
        : action("Explore", unreadable, () =>
            navigate(paths.dataset(graph.key, item.id, "", { partitions: spec })),
          ),
    exports:
      item.kind === "folder"
        ? action("Export as a zip", unreadable, () =>
            saveUrl(fileUrl(graph.key, item, "zip", { partitions: spec })),
          )
        : ({
            label: "Export",
            disabled: item.kind === "model" ? "Only for datasets" : unreadable,
            children: FORMATS.map(([format, label]) => ({
              label,
              run: () => startDownload(graph.key, item, format, spec),
            })),
          } as Action),
    clear: action("Clear…", item.source ? "It is a source" : noData || locked, () =>
      openDialog({ kind: "clear", item, partitions: existing }),
    ),
  };
}
