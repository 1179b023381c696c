import { Button, Group, Input, Text, TextInput } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { ActionMenu } from "../../actions/ActionMenu";
import type { Item } from "../../api/types";
import { partitionedBy } from "../../flow/appearance";
import { useGraph } from "../../flow/queries";
import { timePosition, wallClock } from "../../partitions/periods";
import { RECENT, SpecField } from "../../partitions/SpecField";
import { withPart } from "../../partitions/specs";
import { dimensionsOf } from "../../partitions/states";
import { hasKeyword, keywordsFor, meaningOf } from "./keywords";

interface Props {
  /** A partitioned item that the step acts on, if there is one. */
  item: Item | undefined;
  value: string | null;
  onChange: (spec: string | null) => void;
  /** What it means to leave it empty. */
  empty?: string;
  error?: string;
}

const LABEL = "Partitions";

export function PartitionsField({ item, value, empty, error, ...props }: Props) {
  const { timezone } = useGraph().settings;
  const spec = value ?? "";
  const onChange = (next: string) => props.onChange(next || null);
  if (!item) {
    // A spec that has lost its item must still be there to take away.
    return value === null ? null : (
      <TextInput
        label={LABEL}
        value={spec}
        error={error}
        onChange={(event) => onChange(event.target.value)}
      />
    );
  }
  const dimensions = dimensionsOf(item);
  const time = timePosition(dimensions);
  const dimension = dimensions[time];
  const now = wallClock(timezone);
  const meaning = meaningOf(spec, dimensions, now);
  const moving = `A run now would take ${meaning}. Keywords count from each run's scheduled time.`;
  const fixed = `Every run takes ${meaning}. A keyword moves with the time of the run.`;
  const keywords =
    dimension?.period &&
    keywordsFor(dimension.period).map(([keyword, label]) => ({
      label,
      hint: `${keyword}, now ${meaningOf(keyword, [dimension], now)}`,
      run: () => onChange(withPart(spec, dimensions, time, keyword)),
    }));
  return (
    <Input.Wrapper
      labelElement="div"
      label={
        <>
          {LABEL} <span className="muted">{partitionedBy(item)}</span>
        </>
      }
    >
      <SpecField
        {...{ item, spec, onChange, error }}
        label={LABEL}
        shortcuts={dimension?.period ? RECENT[dimension.period] : {}}
      />
      <Group justify="space-between" wrap="nowrap" mt={4}>
        <Text size="xs" c="dimmed">
          {spec ? meaning && (hasKeyword(spec) ? moving : fixed) : empty}
        </Text>
        {keywords && (
          <ActionMenu groups={[keywords]} position="bottom-end">
            <Button
              variant="subtle"
              size="compact-xs"
              flex="none"
              rightSection={<ChevronDown size={13} />}
            >
              Keywords
            </Button>
          </ActionMenu>
        )}
      </Group>
    </Input.Wrapper>
  );
}
