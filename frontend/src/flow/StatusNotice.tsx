import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { Item, Recipe, Status } from "../api/types";
import { useCanvas } from "../canvas/store";
import { troubleIn } from "../partitions/states";
import { count } from "../shell/format";
import { Notice, type Tone } from "../shell/Notice";
import { paths } from "../shell/paths";
import { RefreshButton } from "../sources/database/CopyAge";
import { VirtualNotice } from "../virtual/parts";
import { useGraph, useStatuses } from "./queries";

const HEADINGS: Partial<Record<Status["state"], [Tone, string]>> = {
  up_to_date: ["good", "Up to date"],
  never_built: ["plain", "Not built yet"],
  outdated: ["warning", "Outdated"],
  failed: ["error", "Its last build failed"],
  broken: ["error", "Broken"],
};

/** A node's state in words, with the way to put it right. */
export function StatusNotice({
  node,
  onlyTrouble,
}: {
  node: Item | Recipe;
  onlyTrouble?: boolean;
}) {
  const graph = useGraph();
  const status = useStatuses()?.[node.id];
  const work = useCanvas((canvas) => canvas.work[node.id]?.state);
  if (!status) return null;
  const isModel = node.kind === "model";
  if (!onlyTrouble && work) {
    const [doing, done] = isModel ? ["Training", "trained"] : ["Building", "built"];
    return (
      <Notice tone="info" title={work === "running" ? `${doing} now` : `Waiting to be ${done}`} />
    );
  }
  if ((node.kind === "dataset" || isModel) && !node.source && !graph.parents.has(node.id)) {
    return (
      <Notice tone="warning" title="No recipe builds it">
        {status.version && `It keeps the ${isModel ? "versions" : "data"} that it has. `}To give it
        a recipe, add one and choose {node.name} as its output.
      </Notice>
    );
  }
  if (node.kind === "folder" && !graph.parents.has(node.id)) {
    return onlyTrouble || status.version ? null : (
      <Notice tone="plain" title="No files yet">
        Drop files on it, or choose it as the output of an Export files or Python recipe.
      </Notice>
    );
  }
  const [tone, heading] = HEADINGS[status.state] ?? [];
  const title = isModel && status.state === "never_built" ? "Not trained yet" : heading;
  const trouble = status.partitions && troubleIn(status.partitions);
  const orphans = status.partitions?.orphaned ?? 0;
  const parent = graph.parents.get(node.id);
  const text =
    status.reason === "never_built" && status.state !== "failed" ? "" : status.explanation;
  const link = (to: string, label: string) => (
    <Anchor component={Link} to={to} inherit underline="always" display="block">
      {label}
    </Anchor>
  );
  return (
    <>
      {status.state === "virtual" && <VirtualNotice {...{ status, onlyTrouble }} />}
      {title && !(onlyTrouble && (tone === "good" || tone === "plain")) && (
        <Notice
          tone={tone}
          title={trouble && trouble.state !== "orphaned" ? trouble.sentence : title}
        >
          {text && (
            <>
              {/[.?!]$/.test(text) ? text : `${text}.`}
              {status.failed_job !== null &&
                link(paths.job(graph.key, status.failed_job), `See job ${status.failed_job}`)}
              {status.state === "broken" &&
                node.kind === "dataset" &&
                link(paths.dataset(graph.key, node.id, "settings"), "Open its settings")}
              {status.state === "broken" &&
                node.kind === "dataset" &&
                node.source?.type === "sql" && (
                  <RefreshButton
                    item={node}
                    label="Try again"
                    size="compact-sm"
                    variant="default"
                    mt={6}
                  />
                )}
            </>
          )}
        </Notice>
      )}
      {!onlyTrouble && status.state === "ok" && text && <Notice tone="plain">{text}</Notice>}
      {!onlyTrouble && orphans > 0 && (
        <Notice tone="warning" title={count(orphans, "orphaned partition")}>
          {link(paths.dataset(graph.key, node.id, "partitions"), "Review or clear")}
        </Notice>
      )}
      {status.schema_difference && parent && (
        <Notice tone="warning" title="Schema needs attention">
          Its recipe {status.schema_difference}.
          {link(paths.recipe(graph.key, parent.id), "Review it in the recipe")}
        </Notice>
      )}
    </>
  );
}
