import { Anchor, Button, Stack } from "@mantine/core";
import { Play, SearchX, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import { openDialog } from "../actions/Dialogs";
import { ApiError } from "../api/client";
import { useGraph } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { Notice } from "../shell/Notice";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { CopyAge, RefreshButton } from "../sources/database/CopyAge";
import { BrokenRemedy, RemedyOffer, SourceDoubts } from "../sources/remedies";
import { FilterBar } from "./FilterBar";
import { FilterPanel } from "./FilterPanel";
import { PartitionBar } from "./PartitionBar";
import type { Explored, Found } from "./useExplored";
import { useSetParams } from "./useUrl";

interface Props {
  explored: Explored;
  /** At the right of the filter. */
  tools?: ReactNode;
  children: (found: Found) => ReactNode;
}

/** What the grid and the charts share: choosing rows, and saying why there are none. */
export function ExploredRows({ explored, tools, children }: Props) {
  const { item, viewed, status, question, found, error } = explored;
  const { key, parents } = useGraph();
  const setParams = useSetParams();
  const [editing, setEditing] = useState(false);
  if (explored.unbuilt) {
    const buildable = parents.has(item.id);
    const explained = status?.state === "failed" || !buildable;
    return (
      <Placeholder
        icon={Table2}
        title={`${item.name} is not built`}
        text={explained ? status?.explanation : "Build it to see its rows."}
      >
        {buildable && (
          <ForEditors>
            <Button
              leftSection={<Play size={15} />}
              onClick={() => openDialog({ kind: "build", request: { targets: [item.id] } })}
            >
              Build it now…
            </Button>
          </ForEditors>
        )}
      </Placeholder>
    );
  }
  const badSpec = error instanceof ApiError && error.field === "partitions" ? error.message : "";
  const withBar = (content: ReactNode) => (
    <>
      {item.partitioning && !question.version && (
        <PartitionBar item={item} viewed={viewed} rows={found?.total} error={badSpec} />
      )}
      {content}
    </>
  );
  if (explored.noneFound || badSpec) {
    return withBar(
      <Placeholder
        icon={SearchX}
        title="No partition with data matches"
        text="Choose other partitions, or all of them."
      />,
    );
  }
  const unfiltered = !found?.question.search && !found?.question.filter;
  const failure = error ?? (unfiltered ? found?.problem : null);
  if (failure || status?.state === "broken") {
    return withBar(
      <Placeholder
        title={`${item.name} cannot be read`}
        text={failure?.message ?? status?.explanation}
      >
        {error instanceof ApiError && <RemedyOffer remedy={error.remedy} />}
        {item.virtual && status?.reason && (
          <ForEditors>
            <Button
              leftSection={<Play size={15} />}
              onClick={() => openDialog({ kind: "build", request: { targets: [item.id] } })}
            >
              Build what it reads…
            </Button>
          </ForEditors>
        )}
        {!error && item.source && item.partitioning && <BrokenRemedy item={item} />}
        {item.source?.type === "sql" && (
          <RefreshButton item={item} label="Try again" variant="default" />
        )}
        {item.source && (
          <Button component={Link} to={paths.dataset(key, item.id, "settings")} variant="default">
            Open its settings
          </Button>
        )}
      </Placeholder>,
    );
  }
  if (!found) return withBar(<Waiting />);
  const showAll = (
    <Button variant="default" onClick={() => setParams({ search: null, filter: null })}>
      Show all rows
    </Button>
  );
  const content = found.problem ? (
    <Placeholder title="The filter cannot be applied" text={found.problem.message}>
      {showAll}
    </Placeholder>
  ) : found.total > 0 && found.matching === 0 ? (
    <Placeholder icon={SearchX} title="No row matches" text="Change the search or the filter.">
      {showAll}
    </Placeholder>
  ) : (
    children(found)
  );
  return withBar(
    <>
      <Stack gap={8} className="notices">
        {question.version ? (
          <Notice tone="info">
            This is an earlier version, as it was stored.{" "}
            <Anchor component={Link} to={paths.dataset(key, item.id)} inherit underline="always">
              Show the current data
            </Anchor>
          </Notice>
        ) : (
          <StatusNotice node={item} onlyTrouble />
        )}
        {item.virtual && !question.version && (
          <Notice tone="info">
            This dataset is virtual. Its rows are computed on the spot, from what its inputs hold
            now.
          </Notice>
        )}
        {explored.garbled && (
          <Notice tone="warning">
            The filter in this address cannot be read, so it is not applied. Was the link cut short?
          </Notice>
        )}
        <SourceDoubts item={item} doubts={found} />
      </Stack>
      <FilterBar {...{ explored, found, editing }} onEdit={setEditing}>
        {found.read_at && <CopyAge item={item} readAt={found.read_at} />}
        {tools}
      </FilterBar>
      <div className="fill across">
        {editing && <FilterPanel {...{ explored, found }} onClose={() => setEditing(false)} />}
        <div className="fill across explored" aria-busy={explored.behind}>
          {content}
        </div>
      </div>
    </>,
  );
}
