import { ActionIcon, Group, Text, UnstyledButton } from "@mantine/core";
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { flushSync } from "react-dom";
import { PageGrid } from "./PageGrid";
import { ordinalOf, type Period, pageOf, type Span, shortLabel, spanOf, textOf } from "./periods";
import { type State, StateMark, stateLabel } from "./states";

/** How many pages the outer arrows turn. */
const LEAPS = { hour: 30, day: 12, month: 10, year: 10 };

interface Props {
  period: Period;
  chosen: Span[];
  /** By a period's id. */
  states: Map<string, State>;
  now: number;
  onPick: (span: Span) => void;
}

/** One click picks a period, and the next makes it a range. */
export function PeriodPicker({ period, chosen, states, now, onPick }: Props) {
  const [moved, setMoved] = useState<number>();
  const [anchor, setAnchor] = useState<number>();
  const [pointed, setPointed] = useState<number>();
  const newest = [...states.keys()].sort().findLast((text) => ordinalOf(period, text) !== null);
  const current = moved ?? chosen.at(-1)?.[1] ?? ordinalOf(period, newest ?? "") ?? now;
  const page = pageOf(period, current);
  const ordered = (a: number, b: number): Span => [Math.min(a, b), Math.max(a, b)];
  const spans = anchor === undefined ? chosen : [ordered(anchor, pointed ?? anchor)];

  function moveTo(ordinal: number) {
    const [least, most] = [spanOf("year", 1, period)[0], spanOf("year", 9999, period)[1]];
    setMoved(Math.min(most, Math.max(least, ordinal)));
  }
  function turn(pages: number) {
    let ordinal = current;
    for (let left = Math.abs(pages); left; left--) {
      const [first, last] = pageOf(period, ordinal).span;
      ordinal = pages < 0 ? first - 1 : last + 1;
    }
    moveTo(ordinal);
  }
  function pick(ordinal: number) {
    onPick(ordered(anchor ?? ordinal, ordinal));
    setAnchor(anchor === undefined ? ordinal : undefined);
    setPointed(ordinal);
    setMoved(ordinal);
  }
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -page.columns, ArrowDown: page.columns };
    const step = steps[event.key as keyof typeof steps];
    if (!step) return;
    event.preventDefault();
    const grid = event.currentTarget.parentElement;
    flushSync(() => moveTo(current + step));
    grid?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  }
  const arrow = (Icon: typeof ChevronLeft, label: string, pages: number) => (
    <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={() => turn(pages)}>
      <Icon size={16} />
    </ActionIcon>
  );
  return (
    <>
      <Group gap={0} wrap="nowrap">
        {arrow(ChevronsLeft, "Much earlier", -LEAPS[period])}
        {arrow(ChevronLeft, "Earlier", -1)}
        <UnstyledButton
          className="page-title"
          title={`Choose all of ${page.title}`}
          onClick={() => {
            setAnchor(undefined);
            onPick(page.span);
          }}
        >
          {page.title}
        </UnstyledButton>
        {arrow(ChevronRight, "Later", 1)}
        {arrow(ChevronsRight, "Much later", LEAPS[period])}
      </Group>
      <PageGrid page={page} weekdays={period === "day"}>
        {(ordinal) => {
          const text = textOf(period, ordinal);
          const state = states.get(text);
          return (
            <button
              key={ordinal}
              type="button"
              className="partition"
              data-state={state}
              aria-label={text}
              aria-pressed={spans.some(([first, last]) => first <= ordinal && ordinal <= last)}
              aria-current={ordinal === now ? "date" : undefined}
              title={`${text}: ${stateLabel(state)}`}
              tabIndex={ordinal === current ? 0 : -1}
              onClick={() => pick(ordinal)}
              onPointerEnter={() => setPointed(ordinal)}
              onFocus={() => setPointed(ordinal)}
              onKeyDown={onKeyDown}
            >
              {shortLabel(period, ordinal)}
              <StateMark state={state} size={9} />
            </button>
          );
        }}
      </PageGrid>
      <Text size="xs" c="dimmed" mt="auto">
        {anchor === undefined
          ? `Click the first ${period}, and then the last.`
          : "For a range, now click its other end."}
      </Text>
    </>
  );
}
