import { Stack } from "@mantine/core";
import { partitionedBy } from "../flow/appearance";
import { useGraph } from "../flow/queries";
import { timePosition } from "../partitions/periods";
import { RECENT, SpecField } from "../partitions/SpecField";
import { dimensionsOf } from "../partitions/states";
import type { Choice } from "./usePlan";

interface Props {
  choices: Choice[];
  errorOf: (choice: Choice) => string | undefined;
  onChange: (layout: string, spec: string) => void;
  onToggle: (opened: boolean) => void;
}

export function PartitionChoices({ choices, errorOf, onChange, onToggle }: Props) {
  const graph = useGraph();
  return choices.map((choice) => {
    const item = graph.items.get(choice.items[0] as string);
    if (!item?.partitioning) return null;
    const dimensions = dimensionsOf(item);
    const period = dimensions[timePosition(dimensions)]?.period;
    const names = choice.items.map((id) => graph.nameOf(id)).join(", ");
    return (
      <Stack key={choice.layout} gap={10}>
        <h3 className="caption ellipsis">
          Partitions{" "}
          <span className="aside">
            of {names}, {partitionedBy(item)}
          </span>
        </h3>
        <SpecField
          item={item}
          label={`Partitions of ${names}`}
          spec={choice.spec}
          error={errorOf(choice)}
          shortcuts={period ? RECENT[period] : {}}
          onChange={(spec) => onChange(choice.layout, spec)}
          onToggle={onToggle}
        />
      </Stack>
    );
  });
}
