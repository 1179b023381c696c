import { Autocomplete, Group, Text } from "@mantine/core";
import { ChevronsUpDown } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/types";
import { type Dimension, layoutOf, type Partitioning } from "../settings/dimensions";

/** The partition that the tester and the preview try. A choice lapses with its dimensions. */
export function useTarget(partitioning: Partitioning | null) {
  const layout = layoutOf(partitioning);
  const [typed, setTyped] = useState<{ layout: string; text: string }>();
  const text = typed?.layout === layout ? typed.text : undefined;
  return {
    applies: !!partitioning,
    text,
    chosen: text || undefined,
    choose: (next: string) => setTyped({ layout, text: next }),
  };
}

interface Props {
  label: string;
  target: ReturnType<typeof useTarget>;
  dimensions: Dimension[];
  preview: Schemas["RecipePreview"] | undefined;
}

const MOST_OFFERED = 200;

export function TargetPicker({ label, target, dimensions, preview }: Props) {
  const possible = preview?.partitions.toReversed() ?? [];
  const value = target.text ?? preview?.partition ?? "";
  const matching = possible.includes(value)
    ? possible
    : possible.filter((id) => id.includes(value));
  return (
    <Group gap="xs" wrap="nowrap">
      <Text size="sm" c="dimmed" flex="none" miw={64} aria-hidden>
        {label}
      </Text>
      <Autocomplete
        aria-label={label}
        size="xs"
        w={dimensions.length > 1 ? 200 : 150}
        placeholder={preview?.partition ?? dimensions.map((each) => each.name).join("|")}
        rightSection={<ChevronsUpDown size={13} />}
        rightSectionPointerEvents="none"
        data={matching.slice(0, MOST_OFFERED)}
        filter={({ options }) => options}
        value={value}
        error={!!target.chosen && preview?.problem?.field === "partition"}
        onFocus={(event) => event.target.select()}
        onChange={target.choose}
      />
    </Group>
  );
}
