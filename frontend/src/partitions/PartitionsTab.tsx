import { ForEditors } from "../access/readOnly";
import "./partitions.css";
import { Button, CloseButton, Group, Text, TextInput } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { Layers, Play, Search, SearchX } from "lucide-react";
import { useDeferredValue, useMemo, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { ActionMenu } from "../actions/ActionMenu";
import { openDialog } from "../actions/Dialogs";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { count, formatNumber } from "../shell/format";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { RefreshButton } from "../sources/database/CopyAge";
import { Board } from "./Board";
import { idLabel } from "./ids";
import { PartitionFacts, PartitionsPanel, Unmatched } from "./PartitionsPanel";
import { timePosition } from "./periods";
import { type Listing, useLiveStates, usePartitions } from "./queries";
import { sheetOf } from "./sheets";
import { dimensionsOf, interest } from "./states";
import { useSelectionActions } from "./useSelectionActions";

export function PartitionsTab({ item }: { item: Item }) {
  const { key } = useGraph();
  const { data: listing, error } = usePartitions(item);
  if (item.partitioning && !listing && !error) return <Waiting />;
  if (listing && !listing.problem) return <Partitions item={item} listing={listing} />;
  return (
    <>
      <Placeholder
        icon={item.partitioning ? undefined : Layers}
        title={`${item.name} ${item.partitioning ? "cannot be read" : "is not partitioned"}`}
        text={
          listing?.problem ??
          error?.message ??
          "Split it by day, country or any other value, and a build runs only for the parts that changed."
        }
      >
        {item.partitioning && item.source?.type === "sql" && (
          <RefreshButton item={item} label="Try again" variant="default" />
        )}
        <Button component={Link} to={paths.dataset(key, item.id, "settings")} variant="default">
          Open its settings
        </Button>
      </Placeholder>
      {listing && <Unmatched item={item} files={listing.unmatched} />}
    </>
  );
}

function Partitions({ item, listing }: { item: Item; listing: Listing }) {
  const dimensions = dimensionsOf(item);
  const asked = useSearchParams()[0].get("select");
  const [selected, select] = useState(new Set(asked ? [asked] : []));
  const [search, setSearch] = useState("");
  const wanted = useDeferredValue(search.trim().toLowerCase());
  const { ref, width } = useElementSize();
  const states = useLiveStates(item);
  const partitions = useMemo(
    () => new Map(listing.partitions.map((each) => [each.id, each])),
    [listing],
  );
  // As one text, so that the sheet stays as it is while a job changes only states.
  const allIds = useMemo(() => JSON.stringify([...states.keys()].sort()), [states]);
  const ids = useMemo(
    () =>
      (JSON.parse(allIds) as string[]).filter((id) => idLabel(id).toLowerCase().includes(wanted)),
    [allIds, wanted],
  );
  const sheet = useMemo(() => sheetOf(ids, dimensions, width - 36), [ids, dimensions, width]);
  const [shown, show] = useState(() => ({
    id:
      asked ??
      (timePosition(dimensions) < 0
        ? undefined
        : [...states].toReversed().sort(([, a], [, b]) => interest(a) - interest(b))[0]?.[0]),
  }));
  const actions = useSelectionActions(item, selected, partitions);
  const { build, explore, clear } = actions;
  const { editable } = useGraph();
  const reading = [explore, actions.exports];
  const buttons = editable ? [build, ...reading, ...(item.source ? [] : [clear])] : reading;

  function selectAndShow(chosen: string[]) {
    select(new Set(chosen));
    show({ id: chosen[0] });
  }
  const stale = ids.filter((id) => /^(outdated|failed)$/.test(states.get(id) ?? ""));
  const small = { size: "xs", fz: "sm", variant: "default", flex: "none" };
  if (!states.size) return <NoPartitions item={item} unmatched={listing.unmatched} />;
  return (
    <div className="fill across">
      <div className="fill" ref={ref}>
        <Group className="title-bar" gap={8} wrap="nowrap">
          <TextInput
            size="xs"
            w={170}
            aria-label="Find partitions"
            placeholder="Find partitions"
            leftSection={<Search size={14} />}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          <Button {...small} disabled={!ids.length} onClick={() => select(new Set(ids))}>
            Select all
          </Button>
          {!item.source && (
            <Button
              {...small}
              disabled={!stale.length}
              title="Those that are outdated, or whose last build failed"
              onClick={() => selectAndShow(stale)}
            >
              Select outdated
            </Button>
          )}
          <Text size="sm" c="dimmed" ml="auto" className="ellipsis" role="status">
            {selected.size ? `${formatNumber(selected.size)} selected` : "Click or drag to select"}
          </Text>
          {selected.size > 0 && (
            <CloseButton size="sm" aria-label="Select none" onClick={() => select(new Set())} />
          )}
          <Group gap={8} wrap="nowrap" role="group" aria-label="For the selection">
            {buttons.map((action) => {
              const button = (
                <Button
                  key={action.label}
                  {...small}
                  variant={action === build ? "light" : "default"}
                  leftSection={action === build && <Play size={14} />}
                  disabled={!!action.disabled}
                  title={action.disabled || undefined}
                  onClick={action.run}
                >
                  {action.label}
                </Button>
              );
              return action.children ? (
                <ActionMenu key={action.label} groups={[action.children]}>
                  {button}
                </ActionMenu>
              ) : (
                button
              );
            })}
          </Group>
        </Group>
        {!ids.length ? (
          <Placeholder
            icon={SearchX}
            title="No partition has this text"
            text={`${item.name} has ${count(states.size, "partition")}.`}
          />
        ) : (
          width > 0 && (
            <Board
              {...{ sheet, partitions, states, selected, shown }}
              onSelect={select}
              keys={{ Enter: explore.run, ...(editable && { b: build.run, Delete: clear.run }) }}
              onOpen={explore.run}
              describe={(id) => (
                <PartitionFacts id={id} state={states.get(id)} partition={partitions.get(id)} />
              )}
            />
          )
        )}
      </div>
      <PartitionsPanel
        {...{ item, ids, partitions, states, selected }}
        withBlanks={sheet.cells.size > ids.length}
        unmatched={listing.unmatched}
        onSelect={selectAndShow}
      />
    </div>
  );
}

function NoPartitions({ item, unmatched }: { item: Item; unmatched: string[] }) {
  const { key, parents } = useGraph();
  const buildable = parents.has(item.id);
  return (
    <>
      <Placeholder
        icon={Layers}
        title={`${item.name} has no partitions yet`}
        text={
          buildable
            ? "Build it, and say which partitions you want."
            : item.kind === "folder"
              ? "Upload files, and say which partition they go into."
              : "They come from its data. Check its files and its partitioning."
        }
      >
        {buildable ? (
          <ForEditors>
            <Button
              leftSection={<Play size={15} />}
              onClick={() => openDialog({ kind: "build", request: { targets: [item.id] } })}
            >
              Build it now…
            </Button>
          </ForEditors>
        ) : (
          <Button component={Link} to={paths.dataset(key, item.id, "settings")} variant="default">
            Open its settings
          </Button>
        )}
      </Placeholder>
      <Unmatched item={item} files={unmatched} />
    </>
  );
}
