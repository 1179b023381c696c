import "./partitions.css";
import { Button, Group, Popover, Stack, TextInput } from "@mantine/core";
import { CalendarDays, ChevronDown, ListChecks } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { Item } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { formatNumber } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { ANY, split } from "./ids";
import { PeriodPicker } from "./PeriodPicker";
import { containing, type Period, textOf, timePosition, wallClock } from "./periods";
import { usePartitions } from "./queries";
import { selectionsOf, spanIn, spanSpec, specOf, withPart } from "./specs";
import { dimensionsOf, type State, worse } from "./states";
import { ValuePicker } from "./ValuePicker";

/** Labels, with the time dimension's part that each stands for. */
export type Shortcuts = Record<string, string>;

export const RECENT: Record<Period, Shortcuts> = {
  hour: { "Last hour": "PREVIOUS_HOUR", Yesterday: "PREVIOUS_DAY" },
  day: { Yesterday: "PREVIOUS_DAY", "Last 7 days": "CURRENT_DAY-7/PREVIOUS_DAY" },
  month: { "Last month": "PREVIOUS_MONTH", "Last 12 months": "CURRENT_MONTH-12/PREVIOUS_MONTH" },
  year: { "Last year": "PREVIOUS_YEAR", "This year": "CURRENT_YEAR" },
};

interface Props {
  /** Lends its dimensions, and its partitions to choose from. */
  item: Item;
  label: string;
  spec: string;
  onChange: (spec: string) => void;
  error?: ReactNode;
  shortcuts: Shortcuts;
  /** For reading, where a partition that does not exist is of no use. */
  onlyExisting?: boolean;
  /** For building: a shortcut to the built partitions that are outdated. */
  offersOutdated?: boolean;
  onToggle?: (opened: boolean) => void;
}

/** A spec to type, with pickers and shortcuts that write it. */
export function SpecField(props: Props) {
  const { item, label, spec, onChange, error, shortcuts } = props;
  const { timezone } = useGraph().settings;
  const [opened, setOpened] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const dimensions = dimensionsOf(item);
  const time = timePosition(dimensions);
  const Icon = time < 0 ? ListChecks : CalendarDays;
  const example = dimensions.map(({ period }) => {
    const now = period ? containing(period, wallClock(timezone)) : 0;
    return period ? `${textOf(period, now - 3)}/${textOf(period, now - 1)}` : "a/b";
  });
  const choices = Object.entries(shortcuts).map(
    ([name, part]) => [name, withPart(spec, dimensions, time, part)] as const,
  );
  const stale = useStatuses()?.[item.id]?.partitions?.outdated;
  const listing = usePartitions(props.offersOutdated && stale ? item : undefined).data;
  const outdated = listing?.partitions.flatMap((e) => (e.state === "outdated" ? e.id : [])) ?? [];
  if (outdated.length)
    choices.unshift([`Outdated (${formatNumber(outdated.length)})`, specOf(outdated, dimensions)]);
  function toggle(next: boolean) {
    setOpened(next);
    props.onToggle?.(next);
    // Not to the button, where Enter would open the picker again in place of confirming.
    if (!next) field.current?.focus();
  }
  return (
    <Group gap={8} wrap="nowrap" align="start" flex={1}>
      <TextInput
        ref={field}
        flex={1}
        aria-label={label}
        placeholder={`Such as ${example.join("|")}`}
        autoComplete="off"
        spellCheck={false}
        value={spec}
        onChange={(event) => onChange(event.target.value)}
        error={error}
        classNames={{ error: "message" }}
      />
      <Popover
        opened={opened}
        onChange={toggle}
        position="bottom-start"
        shadow="lg"
        middlewares={{ shift: { crossAxis: true, padding: 8 } }}
        trapFocus
      >
        <Popover.Target>
          <Button
            variant="default"
            flex="none"
            px={10}
            leftSection={<Icon size={15} />}
            rightSection={<ChevronDown size={14} />}
            onClick={() => toggle(!opened)}
          >
            Choose
          </Button>
        </Popover.Target>
        <Popover.Dropdown p="sm">
          <Pickers {...props} onDone={() => toggle(false)} />
        </Popover.Dropdown>
      </Popover>
      {[...choices, ["All", ANY] as const].map(([name, choice]) => (
        <Button
          key={name}
          variant="default"
          className="shortcut"
          flex="none"
          px={11}
          aria-pressed={choice === spec}
          onClick={() => {
            onChange(choice);
            field.current?.focus();
          }}
        >
          {name}
        </Button>
      ))}
    </Group>
  );
}

function Pickers({ item, spec, onChange, onlyExisting, onDone }: Props & { onDone: () => void }) {
  const now = wallClock(useGraph().settings.timezone);
  const { data: listing, error } = usePartitions(item);
  const dimensions = dimensionsOf(item);
  const selections = selectionsOf(spec, dimensions) ?? [];
  const worst = useMemo(() => {
    const found = dimensions.map(() => new Map<string, State>());
    for (const { id, state, exists } of listing?.partitions ?? []) {
      if (onlyExisting && !exists) continue;
      for (const [position, part] of split(id).entries()) {
        found[position]?.set(part, worse(found[position].get(part), state));
      }
    }
    return found;
  }, [listing, dimensions, onlyExisting]);
  return (
    <Stack gap={8}>
      <div className="pickers">
        {dimensions.map(({ name, period }, position) => {
          const parts = selections.map((each) => each[position] as string);
          const states = worst[position] as Map<string, State>;
          const pick = (part: string) => onChange(withPart(spec, dimensions, position, part));
          return (
            <section key={name} aria-label={name} data-time={period ?? undefined}>
              {dimensions.length > 1 && <h4 className="caption ellipsis">{name}</h4>}
              {period ? (
                <PeriodPicker
                  {...{ period, states }}
                  now={containing(period, now)}
                  chosen={parts.map((part) => spanIn(part, period, now)).filter((span) => !!span)}
                  onPick={(span) => pick(spanSpec(period, span))}
                />
              ) : (
                <ValuePicker
                  {...{ name, states }}
                  chosen={new Set(parts.flatMap((part) => split(part, "/")).filter(Boolean))}
                  withNew={!onlyExisting}
                  onPick={pick}
                />
              )}
            </section>
          );
        })}
      </div>
      <ErrorNotice error={error} />
      <Button size="xs" fz="sm" variant="light" ml="auto" onClick={onDone}>
        Done
      </Button>
    </Stack>
  );
}
