import { Anchor, Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Ghost } from "lucide-react";
import { ForEditors } from "../access/readOnly";
import type { Item, Status } from "../api/types";
import { useGraph } from "../flow/queries";
import { Card } from "../settings/Card";
import { Notice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { obstaclesQuery, togglingVirtual } from "./entry";
import { MEANING } from "./words";

function useToggle(item: Item) {
  const graph = useGraph();
  const { data } = useQuery({ ...obstaclesQuery(graph, [item.id]), enabled: !item.virtual });
  const { label, run } = togglingVirtual(graph, item);
  return { label, run, obstacle: item.virtual ? undefined : data?.[item.id] };
}

/** For the side panel. */
export function StorageLine({ item }: { item: Item }) {
  const { label, run, obstacle } = useToggle(item);
  return obstacle ? null : (
    <Anchor component="button" size="sm" title={MEANING} onClick={run}>
      {label}
    </Anchor>
  );
}

/** For a dataset's settings. */
export function StorageCard({ item }: { item: Item }) {
  const { label, run, obstacle } = useToggle(item);
  const button = (
    <Button variant="default" size="xs" disabled={!!obstacle} onClick={run}>
      {label}
    </Button>
  );
  return (
    <Card title="Storage" aside={button}>
      <Text size="sm" c="dimmed">
        {item.name} is {item.virtual ? "virtual" : "stored"}. {MEANING}
      </Text>
      {obstacle && <Text size="sm">It cannot be virtual. {obstacle}</Text>}
    </Card>
  );
}

export function VirtualNotice({ status, onlyTrouble }: { status: Status; onlyTrouble?: boolean }) {
  return (
    <>
      {!onlyTrouble && (
        <Notice tone="plain" title="Virtual">
          It is not stored: its recipe runs as a part of each recipe that reads it.
        </Notice>
      )}
      {status.reason && (
        <Notice tone="warning" title="What it reads needs a build">
          {status.explanation.replace(/([^.?!])$/, "$1.")}
        </Notice>
      )}
    </>
  );
}

/** In place of a tab that is about stored data. */
export function NotStored({ item, text }: { item: Item; text: string }) {
  const { label, run } = useToggle(item);
  return (
    <Placeholder icon={Ghost} title={`${item.name} is virtual`} text={text}>
      <ForEditors>
        <Button variant="default" onClick={run}>
          {label}
        </Button>
      </ForEditors>
    </Placeholder>
  );
}
