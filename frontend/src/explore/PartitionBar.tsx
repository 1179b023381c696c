import { Group, Text } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import type { Item } from "../api/types";
import { ANY, NULL, split } from "../partitions/ids";
import { timePosition } from "../partitions/periods";
import { SpecField } from "../partitions/SpecField";
import { fitsInUrl } from "../partitions/specs";
import { dimensionsOf } from "../partitions/states";
import { count, formatNumber } from "../shell/format";
import { useSetParams } from "./useUrl";
import type { useViewed } from "./useViewed";

interface Props {
  item: Item;
  viewed: ReturnType<typeof useViewed>;
  rows?: number;
  error?: string;
}

/** Chooses the partitions whose rows are shown. */
export function PartitionBar({ item, viewed: { asked, existing, found }, rows, error }: Props) {
  const setParams = useSetParams();
  const [spec, setSpec] = useState(asked);
  /** What this field last put in the URL. Anything else there came by a link, or by going back. */
  const applied = useRef(asked);
  useEffect(() => {
    if (asked !== applied.current) setSpec(asked);
    applied.current = asked;
  }, [asked]);
  const apply = useDebouncedCallback((partitions: string) => {
    if (!fitsInUrl(partitions)) return;
    applied.current = partitions || ANY;
    setParams({ partitions: applied.current === ANY ? null : partitions }, true);
  }, 400);
  const time = timePosition(dimensionsOf(item));
  const periods = existing.flatMap((id) => split(id)[time] ?? []).filter((part) => part !== NULL);
  const latest = periods.sort().at(-1);
  const facts = [
    found &&
      `${formatNumber(found.length)} of ${count(existing.length, item.source || item.virtual ? "partition" : "built partition")}`,
    rows !== undefined && count(rows, "row"),
  ];
  return (
    <Group className="title-bar" wrap="nowrap" align="start">
      <div style={{ width: 640 }}>
        <SpecField
          item={item}
          label="Partitions to show"
          spec={spec}
          error={fitsInUrl(spec) ? error : "This is too long for an address. Choose fewer, or all."}
          shortcuts={latest ? { Latest: latest } : {}}
          onlyExisting
          onChange={(next) => {
            setSpec(next);
            apply(next);
          }}
        />
      </div>
      <Text size="sm" c="dimmed" lh="36px" role="status">
        {facts.filter(Boolean).join(" · ")}
      </Text>
    </Group>
  );
}
