import { Checkbox, Group, Radio, SimpleGrid, Text } from "@mantine/core";
import { ArrowLeftToLine, ArrowRightToLine, CircleDot, type LucideIcon } from "lucide-react";
import type { Mode } from "./modes";

interface Direction {
  icon: LucideIcon;
  title: string;
  text: string;
  /** The first is the default. */
  modes: Partial<Record<Mode, string>>;
}

const DIRECTIONS: Direction[] = [
  {
    icon: CircleDot,
    title: "Only this",
    text: "Run its recipe on the inputs as they are.",
    modes: { only: "" },
  },
  {
    icon: ArrowLeftToLine,
    title: "Upstream",
    text: "Bring what it depends on up to date first.",
    modes: { upstream: "Only modified", "upstream-all": "All upstream" },
  },
  {
    icon: ArrowRightToLine,
    title: "Downstream",
    text: "Build what depends on it.",
    modes: {
      outputs: "Final outputs, as required",
      "outputs-all": "Final outputs, forced",
      downstream: "All downstream, without side inputs",
    },
  },
];

interface Props {
  mode: Mode;
  stopAtZone: boolean;
  onChange: (mode: Mode, stopAtZone: boolean) => void;
  /** Building all always goes upstream. */
  withDirections: boolean;
  onlyDownstream: boolean;
  withZones: boolean;
}

export function ModePicker({ mode, stopAtZone, onChange, ...shown }: Props) {
  const current = DIRECTIONS.find((each) => mode in each.modes) as Direction;
  const options = Object.entries(current.modes);
  return (
    <>
      {shown.withDirections && (
        <Radio.Group
          aria-label="Direction"
          value={Object.keys(current.modes)[0]}
          onChange={(first) => onChange(first as Mode, false)}
        >
          <SimpleGrid cols={3} spacing="xs">
            {DIRECTIONS.map(({ icon: Icon, title, text, modes }) => {
              const off = shown.onlyDownstream && !modes.downstream;
              return (
                <Radio.Card
                  key={title}
                  value={Object.keys(modes)[0]}
                  className="direction"
                  disabled={off}
                >
                  <Group gap={6} fw={600} fz="md">
                    <Icon size={16} />
                    {title}
                  </Group>
                  <Text size="sm" c="dimmed">
                    {off ? "No recipe builds a source." : text}
                  </Text>
                </Radio.Card>
              );
            })}
          </SimpleGrid>
        </Radio.Group>
      )}
      <Group justify="space-between" mih={28}>
        {options.length > 1 ? (
          <Radio.Group
            aria-label="What to run"
            value={mode}
            onChange={(next) => onChange(next as Mode, stopAtZone)}
          >
            <Group gap="lg">
              {options.map(([value, label]) => (
                <Radio key={value} value={value} label={label} size="xs" />
              ))}
            </Group>
          </Radio.Group>
        ) : (
          <Text size="sm" c="dimmed">
            The recipe runs even if nothing has changed.
          </Text>
        )}
        {shown.withZones && "upstream" in current.modes && (
          <Checkbox
            size="xs"
            label="Stop at zone boundary"
            checked={stopAtZone}
            onChange={(event) => onChange(mode, event.target.checked)}
          />
        )}
      </Group>
    </>
  );
}
