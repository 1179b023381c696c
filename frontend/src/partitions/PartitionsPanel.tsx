import { Anchor, Button, Group, Stack, Text, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { amount } from "../folders/files";
import { count, formatNumber } from "../shell/format";
import { Notice } from "../shell/Notice";
import { notify, notifyError } from "../shell/notify";
import { paths } from "../shell/paths";
import { idLabel } from "./ids";
import { specLabel, specOf } from "./specs";
import {
  BY_URGENCY,
  dimensionsOf,
  type Partition,
  type State,
  StateMark,
  stateLabel,
} from "./states";

interface Props {
  item: Item;
  /** Those that the search leaves. */
  ids: string[];
  partitions: Map<string, Partition>;
  states: Map<string, State>;
  selected: Set<string>;
  /** Whether the board has places without a partition. */
  withBlanks: boolean;
  unmatched: string[];
  onSelect: (ids: string[]) => void;
}

const ALWAYS_IN_LEGEND: State[] = ["up_to_date", "outdated", "never_built"];

export function PartitionsPanel(props: Props) {
  const { item, ids, states, selected } = props;
  const orphans = [...states.values()].filter((state) => state === "orphaned").length;
  return (
    <Stack component="aside" className="partitions-panel" gap="md" aria-label="Details">
      {orphans > 0 && <Orphans item={item} orphans={orphans} />}
      <section>
        <h3 className="caption">{count(ids.length, "partition")}</h3>
        <ul className="legend" aria-label="Legend">
          {BY_URGENCY.toReversed().map((state) => {
            const found = ids.filter((id) => states.get(id) === state);
            if (!found.length && (item.source || !ALWAYS_IN_LEGEND.includes(state))) return null;
            return (
              <li key={state}>
                <UnstyledButton
                  disabled={!found.length}
                  title={found.length ? "Select these" : undefined}
                  onClick={() => props.onSelect(found)}
                >
                  <span className="partition" data-state={state}>
                    <StateMark state={state} />
                  </span>
                  {stateLabel(state)} <span className="muted">{formatNumber(found.length)}</span>
                </UnstyledButton>
              </li>
            );
          })}
          {props.withBlanks && (
            <li className="blank">
              <span className="partition" /> {stateLabel()}
            </li>
          )}
        </ul>
      </section>
      {selected.size > 0 ? (
        <Selection {...props} />
      ) : (
        <Text size="xs" c="dimmed">
          Shift extends a selection and Ctrl adds to it, with the mouse or the arrow keys. A
          heading, or a state above, selects all of its partitions.
        </Text>
      )}
      <Unmatched item={item} files={props.unmatched} />
    </Stack>
  );
}

export function PartitionFacts(props: { id: string; state?: State; partition?: Partition }) {
  const { id, state, partition } = props;
  const why = partition?.state === state && state !== "never_built" && partition?.explanation;
  return (
    <>
      <b>{idLabel(id)}</b>
      <div>
        {stateLabel(state)}
        {amount(partition) && ` · ${amount(partition)}`}
      </div>
      {why && (
        <Text inherit lineClamp={6}>
          {why}
        </Text>
      )}
    </>
  );
}

function Selection({ item, selected, partitions, states }: Props) {
  const { key } = useGraph();
  const dimensions = dimensionsOf(item);
  const [id = ""] = selected;
  const only = selected.size === 1 ? partitions.get(id) : undefined;
  const rows = [...selected].map((each) => partitions.get(each)?.rows).filter((n) => n != null);
  const link = (to: string, label: string) => (
    <Anchor component={Link} to={to} inherit>
      {label}
    </Anchor>
  );
  return (
    <Stack component="section" gap={3} fz="sm" className="message">
      <h3 className="caption">Selected</h3>
      {selected.size === 1 ? (
        <PartitionFacts id={id} state={states.get(id)} partition={only} />
      ) : (
        <>
          <b>{specLabel(specOf(selected, dimensions), dimensions)}</b>
          {rows.length > 0 &&
            count(
              rows.reduce((a, b) => a + b),
              "row",
            )}
        </>
      )}
      <Group gap="sm">
        {only?.failed_job && link(paths.job(key, only.failed_job), `See job ${only.failed_job}`)}
        {only?.version &&
          link(paths.dataset(key, item.id, "versions", { partition: id }), "Its versions")}
      </Group>
    </Stack>
  );
}

function Orphans({ item, orphans }: { item: Item; orphans: number }) {
  const { key } = useGraph();
  const options = { params: { path: { key, item: item.id } }, body: { orphans: true } };
  const clear = useMutation({
    mutationFn: (_: number) => ok(api.POST("/api/v1/projects/{key}/items/{item}/clear/", options)),
    onSuccess: (_, cleared) => notify(`Cleared ${count(cleared, "orphaned partition")}`),
    onError: notifyError,
  });
  const locked = item.rebuild === "protected";
  return (
    <Notice tone="warning" title={count(orphans, "orphaned partition")}>
      An orphan's inputs no longer exist, so it cannot be built again. It is still read.
      <ForEditors>
        <Button
          size="compact-sm"
          variant="default"
          display="block"
          mt={6}
          loading={clear.isPending}
          disabled={locked}
          title={locked ? "It is write-protected" : undefined}
          onClick={() => clear.mutate(orphans)}
        >
          Clear orphans
        </Button>
      </ForEditors>
    </Notice>
  );
}

/** The server lists no more than this. */
const MOST_UNMATCHED = 1000;

export function Unmatched({ item, files }: { item: Item; files: string[] }) {
  const { key } = useGraph();
  if (!files.length) return null;
  const many = count(files.length, "file does", "files do");
  return (
    <div className="unmatched">
      <Notice
        tone="warning"
        title={`${files.length < MOST_UNMATCHED ? "" : "At least "}${many} not match`}
      >
        What the pattern does not match is not read.{" "}
        <Anchor
          component={Link}
          to={paths.dataset(key, item.id, "settings")}
          inherit
          underline="always"
        >
          Change the pattern
        </Anchor>
        <ul aria-label="Unmatched files">
          {files.map((file) => (
            <li key={file} className="ellipsis" title={file}>
              {file}
            </li>
          ))}
        </ul>
      </Notice>
    </div>
  );
}
